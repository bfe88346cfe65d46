/* SPDX-License-Identifier: BSD-2-Clause */
/* The counters, as a file for Prometheus. */
#ifndef WAKE_METRICS_H
#define WAKE_METRICS_H

#include "../link.h"

/* Replace the file, unless nothing has changed. Only the first of a run of failures is reported. */
int metrics_write(const char *path, const struct board *board, uint32_t guests);

#endif
