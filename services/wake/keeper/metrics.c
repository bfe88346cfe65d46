// SPDX-License-Identifier: BSD-2-Clause
/* The counters, as a file for Prometheus. */
#include <inttypes.h>
#include <sys/stat.h>

#include "keeper.h"
#include "metrics_file.h"

static const char *const counters[COUNTERS][2] = {
	[COUNT_STARTS] = { "starts", "Guests that were created, unpaused or restored" },
	[COUNT_SLEEPS] = { "sleeps", "Idle guests that were put to sleep" },
	[COUNT_REFUSALS] = { "refusals", "Starts that a limit refused" },
	[COUNT_FAILURES] = { "failures", "Starts that failed" },
	[COUNT_QUERIES] = { "queries", "DNS queries that were answered" },
	[COUNT_BAD_QUERIES] = { "malformed_queries", "DNS queries that were dropped as malformed" },
	[COUNT_DELIVERED] = { "delivered_frames", "Frames that were passed to a guest" },
	[COUNT_DROPPED] = { "dropped_frames", "Frames that found no room or no guest" },
	[COUNT_BAD_FRAMES] = { "malformed_frames", "Frames that were dropped as malformed" },
};

static void put(FILE *file, const char *name, const char *suffix, const char *help, uint64_t value)
{
	fprintf(file, "# HELP chaos_wake_%s%s %s.\n", name, suffix, help);
	fprintf(file, "# TYPE chaos_wake_%s%s %s\n", name, suffix, *suffix ? "counter" : "gauge");
	fprintf(file, "chaos_wake_%s%s %" PRIu64 "\n", name, suffix, value);
}

static int replace(const char *path, const uint64_t values[COUNTERS + 1])
{
	char temporary[PATH_MAX];
	FILE *file;

	snprintf(temporary, sizeof(temporary), "%s.new", path);
	if (metrics_file_is_taken(path) || metrics_file_is_taken(temporary)) {
		errno = EEXIST;
		return -1;
	}
	remove(temporary);
	file = fopen(temporary, "wxe");
	if (!file)
		return -1;
	fchmod(fileno(file), 0644);
	put(file, "guests", "", "Guests that are starting, running or paused", values[COUNTERS]);
	for (int i = 0; i < COUNTERS; i++)
		put(file, counters[i][0], "_total", counters[i][1], values[i]);
	return fclose(file) ? -1 : rename(temporary, path);
}

int metrics_write(const char *path, const struct board *board, uint32_t guests)
{
	static uint64_t written[COUNTERS + 1] = { [COUNTERS] = UINT64_MAX };
	uint64_t values[COUNTERS + 1] = { [COUNTERS] = guests };
	static bool is_failing;
	bool was_failing = is_failing;

	for (int i = 0; i < COUNTERS; i++)
		values[i] = board->counters[i];
	if (!memcmp(values, written, sizeof(values)))
		return 0;
	is_failing = replace(path, values);
	if (is_failing && !was_failing)
		report("cannot write \"%s\": %s", path,
		       errno == EEXIST ? METRICS_FILE_TAKEN : strerror(errno));
	if (is_failing)
		return -1;
	memcpy(written, values, sizeof(values));
	return 0;
}
