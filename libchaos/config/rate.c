// SPDX-License-Identifier: BSD-2-Clause
/* A vif's rate, such as "10Mb/s" or "1MB/s@20ms". */
#include "config/resolve.h"

#define DEFAULT_INTERVAL_US 50000
#define US_PER_S 1000000

struct unit {
	const char *names;
	uint64_t factor;
};

static const struct unit bits_per_second[] = {
	{ "b/s", 1 },		{ "B/s", 8 },		{ "Kb/s", 1000 },
	{ "KB/s", 8000 },	{ "Mb/s", 1000000 },	{ "MB/s", 8000000 },
	{ "Gb/s", 1000000000 }, { "GB/s", 8000000000 }, { 0 },
};
static const struct unit microseconds[] = {
	{ "s", US_PER_S }, { "m ms", 1000 }, { "u us", 1 }, { 0 }
};

/* Returns 0 for anything but a number above 0 and a unit. A bare number has the factor `bare`. */
static double quantity(const char *text, const struct unit *units, uint64_t bare)
{
	uint64_t number;

	if (!value_digits(&text, 10, &number) || number > UINT32_MAX)
		return 0;
	for (; *text && units->names; units++)
		if (words_contain(units->names, text))
			return (double)number * (double)units->factor;
	return *text ? 0 : (double)(number * bare);
}

int rate_parse(const char *text, uint64_t *bytes, uint32_t *interval_us, struct chaos_error *error)
{
	char copy[CONFIG_RATE_MAX + 1], *rest = copy;
	bool fits = snprintf(copy, sizeof(copy), "%s", text) <= CONFIG_RATE_MAX;
	double bits = quantity(strsep(&rest, "@"), bits_per_second, 0);
	double interval = rest ? quantity(rest, microseconds, 1) : DEFAULT_INTERVAL_US;
	double each = bits * interval / (8.0 * US_PER_S);

	if (!fits || !bits || !interval)
		return error_invalid(error, "vif rate \"%.64s\" must be like 10Mb/s or 1MB/s@20ms",
				     text);
	/* As in xl, whose product of the two has 64 bits. */
	if (interval <= UINT32_MAX && each * US_PER_S >= (double)UINT64_MAX)
		return error_invalid(
			error, "vif rate \"%s\" allows too much in one interval: shorten that",
			text);
	if (interval > UINT32_MAX || each < 1)
		return error_invalid(
			error,
			"vif rate \"%s\" must allow at least one byte in an interval of at most 4294 s",
			text);
	*bytes = (uint64_t)each;
	*interval_us = (uint32_t)interval;
	return 0;
}
