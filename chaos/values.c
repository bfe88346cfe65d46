// SPDX-License-Identifier: BSD-2-Clause
#include "values.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define DIGITS "0123456789"

bool read_number(const char *text, uint32_t *number)
{
	unsigned long long value = strtoull(text, NULL, 10);

	*number = value < UINT32_MAX ? value : UINT32_MAX - 1;
	return *text && !text[strspn(text, DIGITS)];
}

bool read_seconds(const char *text, int *ms)
{
	char *end;
	double seconds = strtod(text, &end);

	if (end == text || *end || !(seconds >= 0 && seconds <= SECONDS_MAX))
		return false;
	*ms = (int)(seconds * 1000);
	return true;
}

bool read_size(const char *text, uint64_t *kib)
{
	static const char units[] = "bkmgt";
	const char *suffix = text + strspn(text, DIGITS);
	const char *unit = strchr(units, *suffix ? tolower((unsigned char)*suffix) : 'm');
	uint64_t number, bytes;

	if (suffix == text || strlen(suffix) > 1 || !unit)
		return false;
	errno = 0;
	number = strtoull(text, NULL, 10);
	if (errno || __builtin_mul_overflow(number, 1ULL << 10 * (unit - units), &bytes))
		return false;
	*kib = bytes / 1024;
	return true;
}

int64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000 + now.tv_nsec;
}
