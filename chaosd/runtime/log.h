/* SPDX-License-Identifier: BSD-2-Clause */
/* Lines on standard error, for the journal or for a file. */
#ifndef LOG_H
#define LOG_H

#include <syslog.h>

#include "base/error.h"

/*
 * One line, which may quote anything. The journal gets its priority, such as LOG_ERR, and
 * adds the program's name itself. Anything else gets the name.
 */
__attribute__((format(printf, 2, 3))) void log_line(int priority, const char *format, ...);

/* Log an error, and give -1. */
#define report(...) (log_line(LOG_ERR, __VA_ARGS__), error_failed())

#endif
