/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Setting up sd-event. A source from here lasts as long as its loop, and a handler that returns -1
 * ends the loop with that. A failure gives NULL, and fills in the error.
 */
#ifndef EVENT_LOOP_H
#define EVENT_LOOP_H

#include <systemd/sd-event.h>

#include "base/cleanup.h"
#include "chaos.h"

/* For the handlers' many arguments. */
#define UNUSED __attribute__((unused))
#define cleanup_loop cleanup(sd_event_unrefp)

sd_event *event_loop_open(struct chaos_error *error);
/*
 * For a daemon's main thread, after signals_hold(). It answers systemd's watchdog, and ends with 0
 * on SIGTERM, on SIGINT and, unless there is a handler for that, on SIGHUP.
 */
sd_event *event_loop_open_main(sd_event_signal_handler_t on_hangup, void *context,
			       struct chaos_error *error);

/* Call the handler while the descriptor is readable. */
sd_event_source *event_loop_watch(sd_event *loop, int fd, sd_event_io_handler_t handler,
				  void *context, struct chaos_error *error);

/* It fires once for each timer_start(). */
sd_event_source *event_loop_add_timer(sd_event *loop, sd_event_time_handler_t handler,
				      void *context, struct chaos_error *error);
/* A timer that has already been started keeps its time. */
void timer_start(sd_event_source *timer, int64_t delay_ms);

#endif
