/* SPDX-License-Identifier: BSD-2-Clause */
/* A mistyped path for metrics must not cost a guest its disk, or anyone another file. */
#ifndef METRICS_FILE_H
#define METRICS_FILE_H

#include <stdbool.h>

#define METRICS_FILE_TAKEN "it holds something else than chaos's metrics"

/* Whether there is a plain file with content that chaos's metrics do not start with. */
bool metrics_file_is_taken(const char *path);

#endif
