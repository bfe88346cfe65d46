/* SPDX-License-Identifier: BSD-2-Clause */
/* The numbers by which xendevd, its nftables rules and its guard know what is theirs. */
#ifndef MANAGED_MARKS_H
#define MANAGED_MARKS_H

/* The interface group of each vif on a managed network. */
#define MANAGED_GROUP 25448
/* The bit in a packet's mark that says that the rules have passed it. */
#define MANAGED_MARK 0x80
/*
 * The value of a `forwarding` sysctl that was 0 until xendevd needed it. The kernel takes it for 1,
 * and the guard lets only guests' packets through. Whoever turns forwarding on overwrites it.
 */
#define FORWARDING_FOR_GUESTS 2
/* The rules' chains for input and forwarding come just before this. */
#define GUARD_PRIORITY (-17)

/*
 * Where the rules send DNS and DHCP, so that chaos-netd leaves the usual ports to other servers.
 * Only root can bind these, and IANA has not assigned them.
 */
#define NETD_DNS_PORT 293
#define NETD_DHCP_PORT 297

#endif
