/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * lwIP's timers, without a periodic tick. Only an open TCP connection or DNS question
 * is worth waking up for. ARP entries and TIME-WAIT age when the guest next runs.
 */
#ifndef NET_TIMERS_H
#define NET_TIMERS_H

#include <stdint.h>

/* Bring lwIP up to the present. Call this after sleeping, before lwIP sees a frame. */
void timers_run(void);

/* When timers_run() must next be called, or CLOCK_NEVER. */
uint64_t timers_deadline(void);

#endif /* NET_TIMERS_H */
