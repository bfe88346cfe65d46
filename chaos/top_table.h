/* SPDX-License-Identifier: BSD-2-Clause */
/* One sample of every domain, in xentop's columns. */
#ifndef CHAOS_TOP_TABLE_H
#define CHAOS_TOP_TABLE_H

#include "cli.h"

enum top_column {
	TOP_NAME,
	TOP_STATE,
	TOP_CPU_SECONDS,
	TOP_CPU_PERCENT,
	TOP_MEMORY,
	TOP_MEMORY_PERCENT,
	TOP_MAXMEM,
	TOP_MAXMEM_PERCENT,
	TOP_VCPUS,
	TOP_VIFS,
	TOP_TO_GUEST,
	TOP_FROM_GUEST,
	TOP_DISKS,
	TOP_STALLS,
	TOP_READS,
	TOP_WRITES,
	TOP_SECTORS_READ,
	TOP_SECTORS_WRITTEN,
	TOP_PRIVATE,
	TOP_SHARED,
	TOP_COLUMNS,
};

struct top_row {
	const struct chaos_guest *guest;
	double values[TOP_COLUMNS];
};

/* Zero it to start. */
struct top_table {
	struct chaos_guest **guests; /* by rising id */
	struct chaos_usage *usage;
	struct chaos_info *info;
	struct top_row *rows;
	size_t count;
	int name_width;
	int64_t taken_ms;
};

/* Replace the sample with a new one. Shares of a CPU are for the time between the two. */
int top_sample(struct top_table *table, struct chaos_host *host, struct chaos_error *error);
void top_release(struct top_table *table);

/* Names rise and numbers fall. */
void top_sort(struct top_table *table, enum top_column column, bool dom0_first);

const char *top_heading(enum top_column column);
/* The headings, and then a line for each row. */
void top_print(const struct top_table *table, FILE *out);
void top_print_json(const struct top_table *table);

#endif
