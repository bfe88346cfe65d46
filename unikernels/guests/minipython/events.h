/* SPDX-License-Identifier: BSD-2-Clause */
/* Keeping the runtime going beneath a program: requests from Dom0, and the network. */
#ifndef MINIPYTHON_EVENTS_H
#define MINIPYTHON_EVENTS_H

#include "core/clock.h"
#include "py/obj.h"

/* Start the network, unless it runs. Returns NULL, or what the guest lacks for one. */
const char *events_start_network(void);

/* Handle what has happened, or else sleep until something does or the deadline passes. */
void events_await(uint64_t deadline);

/* A Python number of seconds, in nanoseconds. A negative one raises ValueError. */
uint64_t events_duration(mp_obj_t seconds);

#endif /* MINIPYTHON_EVENTS_H */
