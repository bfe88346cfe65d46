// SPDX-License-Identifier: BSD-2-Clause
/* The clocks and the calendar of the module `time`. Local time is UTC. */
#include "core/clock.h"
#include "py/mphal.h"
#include "py/runtime.h"

#define SECONDS_PER_DAY 86400
#define LAST_YEAR 9999
#define THURSDAY 3

mp_uint_t mp_hal_ticks_ms(void)
{
	return clock_now() / MILLISECOND;
}

mp_uint_t mp_hal_ticks_us(void)
{
	return clock_now() / (MILLISECOND / 1000);
}

mp_uint_t mp_hal_ticks_cpu(void)
{
	return clock_now();
}

uint64_t mp_hal_time_ns(void)
{
	return clock_wall();
}

mp_obj_t mp_time_time_get(void)
{
	return mp_obj_new_float((mp_float_t)clock_wall() / SECOND);
}

static mp_obj_t time_monotonic(void)
{
	return mp_obj_new_float((mp_float_t)clock_now() / SECOND);
}
MP_DEFINE_CONST_FUN_OBJ_0(time_monotonic_obj, time_monotonic);

/* From 1970 to the first of a month, where month 13 is the next January. */
static mp_int_t days_before(mp_int_t year, mp_int_t month)
{
	/* With years that start in March, a leap day is a year's last. */
	year -= month < 3;
	month = (month + 9) % 12;
	return year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 - 719468;
}

static mp_obj_t time_gmtime(size_t count, const mp_obj_t *arguments)
{
	static const qstr names[] = { MP_QSTR_tm_year, MP_QSTR_tm_mon,	MP_QSTR_tm_mday,
				      MP_QSTR_tm_hour, MP_QSTR_tm_min,	MP_QSTR_tm_sec,
				      MP_QSTR_tm_wday, MP_QSTR_tm_yday, MP_QSTR_tm_isdst };
	bool is_now = !count || arguments[0] == mp_const_none;
	mp_float_t time = mp_obj_get_float(is_now ? mp_time_time_get() : arguments[0]);
	mp_int_t day, second, year, month = 12;

	if (!(time >= 0 && time < days_before(LAST_YEAR, 13) * SECONDS_PER_DAY))
		mp_raise_ValueError(MP_ERROR_TEXT("the time must lie in the years 1970 to 9999"));
	day = (mp_int_t)time / SECONDS_PER_DAY;
	second = (mp_int_t)time % SECONDS_PER_DAY;
	for (year = 1970 + day / 365; days_before(year, 1) > day;)
		year--;
	while (days_before(year, month) > day)
		month--;
	return mp_obj_new_attrtuple(names, MP_ARRAY_SIZE(names),
				    (mp_obj_t[]){
					    mp_obj_new_int(year),
					    mp_obj_new_int(month),
					    mp_obj_new_int(day - days_before(year, month) + 1),
					    mp_obj_new_int(second / 3600),
					    mp_obj_new_int(second / 60 % 60),
					    mp_obj_new_int(second % 60),
					    mp_obj_new_int((day + THURSDAY) % 7),
					    mp_obj_new_int(day - days_before(year, 1) + 1),
					    mp_obj_new_int(0),
				    });
}
MP_DEFINE_CONST_FUN_OBJ_VAR_BETWEEN(time_gmtime_obj, 0, 1, time_gmtime);

static mp_int_t field_of(mp_obj_t time, size_t index)
{
	return mp_obj_get_int(mp_obj_subscr(time, MP_OBJ_NEW_SMALL_INT(index), MP_OBJ_SENTINEL));
}

static mp_obj_t time_mktime(mp_obj_t time)
{
	static const mp_float_t seconds[] = { SECONDS_PER_DAY, 3600, 60, 1 };
	mp_int_t year = field_of(time, 0), month = field_of(time, 1);
	mp_float_t total;

	if (year < 1 || year > LAST_YEAR || month < 1 || month > 12)
		mp_raise_ValueError(MP_ERROR_TEXT("no such year or month"));
	total = (days_before(year, month) - 1) * SECONDS_PER_DAY;
	for (size_t i = 0; i < MP_ARRAY_SIZE(seconds); i++)
		total += field_of(time, 2 + i) * seconds[i];
	return mp_obj_new_float(total);
}
MP_DEFINE_CONST_FUN_OBJ_1(time_mktime_obj, time_mktime);
