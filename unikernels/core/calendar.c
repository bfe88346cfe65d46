// SPDX-License-Identifier: BSD-2-Clause
#include "core/calendar.h"

#define SECONDS_PER_DAY 86400
#define THURSDAY 4

static uint32_t days_in_year(uint32_t year)
{
	return 365 + (year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
}

static uint32_t days_in_month(uint32_t year, uint32_t month)
{
	static const uint8_t days[] = { 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31 };

	return days[month - 1] + (month == 2 ? days_in_year(year) - 365 : 0);
}

struct date date_of(uint64_t seconds)
{
	uint32_t second = seconds % SECONDS_PER_DAY, day = seconds / SECONDS_PER_DAY;
	struct date date = {
		.year = 1970,
		.month = 1,
		.hour = second / 3600,
		.minute = second / 60 % 60,
		.second = second % 60,
		.weekday = (day + THURSDAY) % 7,
	};

	for (; day >= days_in_year(date.year); date.year++)
		day -= days_in_year(date.year);
	for (; day >= days_in_month(date.year, date.month); date.month++)
		day -= days_in_month(date.year, date.month);
	date.day = day + 1;
	return date;
}
