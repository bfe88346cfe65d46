/* SPDX-License-Identifier: BSD-2-Clause */
/* Reading the numbers in arguments, and the time. */
#ifndef CHAOS_VALUES_H
#define CHAOS_VALUES_H

#include <stdbool.h>
#include <stdint.h>

#define SECONDS_MAX 1000000

/* Decimal digits. One that is too large comes out as UINT32_MAX - 1, for a limit to refuse. */
bool read_number(const char *text, uint32_t *number);
/* From 0 to SECONDS_MAX, with or without a fraction. */
bool read_seconds(const char *text, int *ms);
/* A whole number of MiB, or of the unit that ends it: b, k, m, g or t. */
bool read_size(const char *text, uint64_t *kib);

/* On the monotonic clock. */
int64_t now_ns(void);
#define now_ms() (now_ns() / 1000000)

#endif
