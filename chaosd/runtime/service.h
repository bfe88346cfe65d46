/* SPDX-License-Identifier: BSD-2-Clause */
/* What the daemons do alike: arguments, signals, readiness and logging. */
#ifndef SERVICE_H
#define SERVICE_H

#include <stdbool.h>

#include "event_loop.h"
#include "log.h"

/* Fill in the first three fields and zero the rest. */
struct service {
	const char *usual_config; /* NULL if the daemon has no --config */
	void (*reload)(void *context); /* or NULL */
	void *context;

	const char *config; /* NULL unless it was given */
	bool only_reload; /* --reload was given */
	bool only_check; /* --check was given */
	sd_event *loop; /* the main thread's */
	int ready_fd; /* or -1 */
};

/* Call this before starting threads. It exits on --help, --version and bad arguments. */
void service_start(struct service *service, int argc, char **argv, const char *purpose);
/* Say that it is ready, and run the loop until it is time to stop. */
void service_run(struct service *service);
/* Its start and its end, for a daemon that runs the loop itself. */
void service_ready(struct service *service);
void service_stopping(struct service *service);

/* For trouble that the daemon outlives. */
#define service_log(...) log_line(LOG_WARNING, __VA_ARGS__)
/* For a host's on_output_lost. */
void log_lost_output(const char *guest, int cause);
_Noreturn void service_fail(const struct chaos_error *error);

#endif
