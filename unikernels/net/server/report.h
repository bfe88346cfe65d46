/* SPDX-License-Identifier: BSD-2-Clause */
/* How a server tells its operator how much memory it has left. */
#ifndef NET_SERVER_REPORT_H
#define NET_SERVER_REPORT_H

/*
 * Answer each line on the console with "memory: N bytes free, N connections". lwIP has no
 * pools apart from the heap. Connections in TIME-WAIT count as free, as new ones displace them.
 */
void report_memory_on_request(void);

#endif /* NET_SERVER_REPORT_H */
