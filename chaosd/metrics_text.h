/* SPDX-License-Identifier: BSD-2-Clause */
/* chaosd's figures in Prometheus's text format. chaosd(8) describes them. */
#ifndef CHAOSD_METRICS_TEXT_H
#define CHAOSD_METRICS_TEXT_H

#include <stdio.h>

#include "pools.h"

/* The last has no bound. */
#define LATENCY_BUCKETS 14

struct latencies {
	_Atomic uint64_t counts[LATENCY_BUCKETS]; /* each without those below it */
	_Atomic uint64_t sum_ns;
};

struct counters {
	_Atomic uint64_t guests[CHAOS_STORE_XENSTORE + 1];
	_Atomic uint64_t hits, misses, failures;
	struct latencies creates[CHAOS_SHELL_IMAGE + 1];
};

void latencies_add(struct latencies *latencies, uint64_t ns);

/* It fails only for want of memory. The caller looks for errors of `out`. */
int metrics_print(FILE *out, const struct counters *counters, const struct pool_report *pools,
		  size_t pool_count);

#endif
