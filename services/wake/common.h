/* SPDX-License-Identifier: BSD-2-Clause */
/* What every part of chaos-wake needs. */
#ifndef WAKE_COMMON_H
#define WAKE_COMMON_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#include "../../chaosd/runtime/log.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline int failed(void)
{
	return -1;
}

/* Log a line, and give -1. */
#define report(...) (log_line(LOG_ERR, __VA_ARGS__), failed())

static inline int64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

#endif
