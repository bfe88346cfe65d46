/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * lwIP's configuration: IPv4, ARP, ICMP and TCP, on one thread, through the raw API.
 * NET_SERVER adds UDP and the DNS client, and trades memory for speed.
 */
#ifndef NET_LWIPOPTS_H
#define NET_LWIPOPTS_H

#define NO_SYS 1
#define SYS_LIGHTWEIGHT_PROT 0
#define LWIP_NETCONN 0
#define LWIP_SOCKET 0
#define LWIP_STATS 0
#define IP_FRAG 0
#define IP_REASSEMBLY 0

/* lwIP's own timers tick for ever. timers.c takes their place. */
#define LWIP_TIMERS 0

#define MEM_ALIGNMENT 8
#define PBUF_POOL_SIZE 0
/* This aligns the IP header. */
#define ETH_PAD_SIZE 2
#define ARP_QUEUEING 1
#define ARP_QUEUE_LEN 16
#define TCP_MSS 1460

#ifdef NET_SERVER

#include "core/heap.h"
#include "net/server/limits.h"

/* Everything comes from the guest's heap, and limits.c takes the place of the pools' sizes. */
#define MEMP_MEM_MALLOC 1
#define MEM_CUSTOM_ALLOCATOR 1
#define MEM_CUSTOM_MALLOC limits_allocate
#define MEM_CUSTOM_CALLOC calloc
#define MEM_CUSTOM_FREE free

#define ARP_TABLE_SIZE 64
/* offload.c leaves this to the back end. */
#define CHECKSUM_GEN_TCP 0
#define LWIP_INLINE_IP_CHKSUM 1
#define SO_REUSE 1
#define TCP_WND (44 * TCP_MSS)
#define TCP_SND_BUF (44 * TCP_MSS)
/* stream.c sends up to four times as much from a file, which takes no copy. */
#define TCP_SND_QUEUELEN 384
#define LWIP_WND_SCALE 1
#define TCP_RCV_SCALE 0
#define TCP_OOSEQ_MAX_PBUFS 44
#define TCP_MSL 15000UL
#define LWIP_TCP_RTO_TIME 1000

#define LWIP_DNS 1
#define DNS_MAX_TTL 300

#else

/* A received frame is copied to lwIP's heap. Nothing that a peer sends stays there. */
#define MEM_SIZE (128 * 1024)
#define TCP_QUEUE_OOSEQ 0
#define LWIP_UDP 0

#define ARP_TABLE_SIZE 16
#define MEMP_NUM_ARP_QUEUE 32
#define MEMP_NUM_TCP_PCB 64
#define MEMP_NUM_TCP_SEG 128
#define TCP_WND (8 * TCP_MSS)
#define TCP_SND_BUF (8 * TCP_MSS)
/* Allocate what a write needs, and not a whole segment. */
#define TCP_OVERSIZE 0

#endif /* NET_SERVER */

#define LWIP_CHECKSUM_CTRL_PER_NETIF 1
#define LWIP_CHKSUM_ALGORITHM 3
#define LWIP_HOOK_FILENAME "net/guard.h"
#define LWIP_HOOK_TCP_ISN(local_ip, local_port, remote_ip, remote_port) random_u32()

#endif /* NET_LWIPOPTS_H */
