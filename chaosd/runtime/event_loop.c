// SPDX-License-Identifier: BSD-2-Clause
#include "event_loop.h"

#include "base/error.h"

/* sd-event's default is a quarter of a second. */
#define ACCURACY_US 1

static void *fail(int result, struct chaos_error *error)
{
	errno = -result;
	error_errno(error, "cannot set up the event loop");
	return NULL;
}

sd_event *event_loop_open(struct chaos_error *error)
{
	sd_event *loop;
	int result = sd_event_new(&loop);

	return result < 0 ? fail(result, error) : loop;
}

sd_event *event_loop_open_main(sd_event_signal_handler_t on_hangup, void *context,
			       struct chaos_error *error)
{
	cleanup_loop sd_event *loop = event_loop_open(error);
	int result;

	if (!loop)
		return NULL;
	result = sd_event_set_signal_exit(loop, true);
	if (result >= 0)
		result = sd_event_add_signal(loop, NULL, SIGHUP, on_hangup, context);
	if (result >= 0)
		result = sd_event_set_watchdog(loop, true);
	return result < 0 ? fail(result, error) : take_pointer(loop);
}

static sd_event_source *give_to_loop(sd_event_source *source)
{
	sd_event_source_set_exit_on_failure(source, true);
	sd_event_source_set_floating(source, true);
	sd_event_source_unref(source);
	return source;
}

sd_event_source *event_loop_watch(sd_event *loop, int fd, sd_event_io_handler_t handler,
				  void *context, struct chaos_error *error)
{
	sd_event_source *source;
	int result = sd_event_add_io(loop, &source, fd, EPOLLIN, handler, context);

	return result < 0 ? fail(result, error) : give_to_loop(source);
}

sd_event_source *event_loop_add_timer(sd_event *loop, sd_event_time_handler_t handler,
				      void *context, struct chaos_error *error)
{
	sd_event_source *timer;
	int result =
		sd_event_add_time(loop, &timer, CLOCK_MONOTONIC, 0, ACCURACY_US, handler, context);

	if (result < 0)
		return fail(result, error);
	sd_event_source_set_enabled(timer, SD_EVENT_OFF);
	return give_to_loop(timer);
}

void timer_start(sd_event_source *timer, int64_t delay_ms)
{
	if (sd_event_source_get_enabled(timer, NULL) > 0)
		return;
	sd_event_source_set_time(timer, monotonic_ns() / 1000 + delay_ms * 1000);
	sd_event_source_set_enabled(timer, SD_EVENT_ONESHOT);
}
