/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Event channels. The guest never takes an interrupt: it blocks in Xen until a
 * port is pending or a deadline passes, and handlers run only in event_dispatch().
 */
#ifndef CORE_EVENT_H
#define CORE_EVENT_H

#include "core/clock.h"

#include <xen/event_channel.h>

/* A port for another domain to bind to. If Xen refuses, the first is fatal and the second gives 0.
 */
evtchn_port_t event_offer(domid_t remote);
evtchn_port_t event_try_offer(domid_t remote);

/* Bind to a port that another domain offers. The new port starts pending. 0 if Xen refuses. */
evtchn_port_t event_bind(domid_t remote, evtchn_port_t remote_port);

void event_listen(evtchn_port_t port, void (*handler)(void *context), void *context);
void event_ignore(evtchn_port_t port);

/* This also ends the listening. */
void event_close(evtchn_port_t port);

/* In a new domain, forget the old one's ports. */
void event_resume(void);

/* Wake the other end. */
void event_notify(evtchn_port_t port);

/* Make the port pending at this end, so that its handler runs later. */
void event_raise(evtchn_port_t port);

/* Sleep until this one port is pending or the deadline passes, and clear it. No handler runs. */
void event_await(evtchn_port_t port, uint64_t deadline);

/* Sleep until the deadline, whatever happens. */
void event_sleep(uint64_t deadline);

/* Run the handlers of the pending ports. With none pending, sleep first, up to the deadline. */
void event_dispatch(uint64_t deadline);

#endif /* CORE_EVENT_H */
