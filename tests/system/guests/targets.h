/* SPDX-License-Identifier: BSD-2-Clause */
/* The toolstack's wishes for memory and vCPUs, which the runtime itself does not follow. */
#ifndef TARGETS_H
#define TARGETS_H

/* Print "memory-target: KIB" and "vcpus: COUNT", now and after each change. */
void targets_follow(void);

#endif /* TARGETS_H */
