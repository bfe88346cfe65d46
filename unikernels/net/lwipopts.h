/* SPDX-License-Identifier: BSD-2-Clause */
/* lwIP's configuration: IPv4, ARP, ICMP and TCP, on one thread, through the raw API. */
#ifndef NET_LWIPOPTS_H
#define NET_LWIPOPTS_H

#define NO_SYS 1
#define SYS_LIGHTWEIGHT_PROT 0
#define LWIP_NETCONN 0
#define LWIP_SOCKET 0
#define LWIP_STATS 0
#define LWIP_UDP 0
#define IP_FRAG 0
#define IP_REASSEMBLY 0

/* lwIP's own timers tick for ever. timers.c takes their place. */
#define LWIP_TIMERS 0

/* A received frame is copied to the heap. Nothing that a peer sends stays there. */
#define MEM_ALIGNMENT 8
#define MEM_SIZE (128 * 1024)
#define PBUF_POOL_SIZE 0
#define TCP_QUEUE_OOSEQ 0

/* This aligns the IP header. */
#define ETH_PAD_SIZE 2
#define ARP_TABLE_SIZE 16
#define ARP_QUEUEING 1
#define ARP_QUEUE_LEN 16
#define MEMP_NUM_ARP_QUEUE 32

#define MEMP_NUM_TCP_PCB 64
#define MEMP_NUM_TCP_SEG 128
#define TCP_MSS 1460
#define TCP_WND (8 * TCP_MSS)
#define TCP_SND_BUF (8 * TCP_MSS)
/* Allocate what a write needs, and not a whole segment. */
#define TCP_OVERSIZE 0

#define LWIP_CHECKSUM_CTRL_PER_NETIF 1
#define LWIP_CHKSUM_ALGORITHM 3
#define LWIP_HOOK_TCP_ISN(local_ip, local_port, remote_ip, remote_port) random_u32()

#endif /* NET_LWIPOPTS_H */
