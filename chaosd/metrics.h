/* SPDX-License-Identifier: BSD-2-Clause */
/* Counting what chaosd does, and a thread that writes that down. Any thread may call these. */
#ifndef CHAOSD_METRICS_H
#define CHAOSD_METRICS_H

#include "pools.h"

int metrics_start(struct chaos_host *host, struct chaos_error *error);
/* It removes the file, whose figures would go stale. */
void metrics_stop(void);

/*
 * Write to this file, or with NULL to none, and remove the last. A failure is that of the
 * first write: the path holds all the same.
 */
int metrics_set_file(const char *path, struct chaos_error *error);

/* Have the file written again soon. It costs a system call once for each write. */
void metrics_changed(void);
/* The same if the last write showed a template or shared memory, which change unannounced. Returns
 * whether it did. */
bool metrics_changed_if_sharing(void);

void metrics_count_guest(enum chaos_store store, int change);
/* This one wakes nobody, as a client is waiting. The rest of the create will. */
void metrics_count_take(bool is_hit);
/* `guest` is NULL if the create failed. */
void metrics_count_create(const struct record_facts *guest, int64_t took_ns);

/* metrics_text.c: chaosd's figures in Prometheus's text format. chaosd(8) describes them. */

/* The last has no bound. */
#define LATENCY_BUCKETS 14

struct latencies {
	_Atomic uint64_t counts[LATENCY_BUCKETS]; /* each without those below it */
	_Atomic uint64_t sum_ns;
};

/* In bytes, as of the last write. A shared page counts once for each guest that has it. */
struct memory_figures {
	uint64_t own, shared, set_aside, templates;
};

struct counters {
	struct memory_figures memory;
	_Atomic uint64_t guests[CHAOS_STORE_XENSTORE + 1];
	_Atomic uint64_t hits, misses, failures;
	struct latencies creates[CHAOS_SHELL_IMAGE + 1];
};

void latencies_add(struct latencies *latencies, uint64_t ns);

/* It fails only for want of memory. The caller looks for errors of `out`. */
int metrics_print(FILE *out, const struct counters *counters, const struct pool_report *pools,
		  size_t pool_count);

#endif
