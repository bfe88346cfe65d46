/* SPDX-License-Identifier: BSD-2-Clause */
/* What chaosd and xendevd do alike: arguments, signals, readiness and logging. */
#ifndef SERVICE_H
#define SERVICE_H

#include "chaos.h"

/* Fill in the first field and zero the rest. */
struct service {
	const char *usual_config; /* NULL if the daemon has no --config */
	const char *config; /* NULL unless it was given */
	int signals; /* readable once the daemon should stop */
	int ready_fd; /* or -1 */
};

/* Call this before starting threads. It exits on --help, --version and bad arguments. */
void service_start(struct service *service, int argc, char **argv, const char *purpose);
void service_ready(struct service *service);

/* One line on standard error. It may quote anything. */
__attribute__((format(printf, 1, 2))) void service_log(const char *format, ...);
_Noreturn void service_fail(const struct chaos_error *error);

#endif
