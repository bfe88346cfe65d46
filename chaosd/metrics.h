/* SPDX-License-Identifier: BSD-2-Clause */
/* Counting what chaosd does, and a thread that writes that down. Any thread may call these. */
#ifndef CHAOSD_METRICS_H
#define CHAOSD_METRICS_H

#include "pools.h"

int metrics_start(struct pools *pools, struct chaos_error *error);
/* It removes the file, whose figures would go stale. */
void metrics_stop(void);

/*
 * Write to this file, or with NULL to none, and remove the last. A failure is that of the
 * first write: the path holds all the same.
 */
int metrics_set_file(const char *path, struct chaos_error *error);

/* Have the file written again soon. It costs a system call once for each write. */
void metrics_changed(void);

void metrics_count_guest(enum chaos_store store, int change);
/* This one wakes nobody, as a client is waiting. The rest of the create will. */
void metrics_count_take(bool is_hit);
/* `guest` is NULL if the create failed. */
void metrics_count_create(const struct record_facts *guest, int64_t took_ns);

#endif
