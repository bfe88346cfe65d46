/* SPDX-License-Identifier: BSD-2-Clause */
/* Dates in UTC. */
#ifndef CORE_CALENDAR_H
#define CORE_CALENDAR_H

#include <stdint.h>

struct date {
	uint32_t year, month, day; /* the last two from 1 */
	uint32_t hour, minute, second;
	uint32_t weekday; /* 0 is Sunday */
};

/* From seconds since 1970. */
struct date date_of(uint64_t seconds);

#endif /* CORE_CALENDAR_H */
