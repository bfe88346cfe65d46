/* SPDX-License-Identifier: BSD-2-Clause */
/* chaos doctor's checks that ask other programs, which libchaos never starts. */
#ifndef CHAOS_DOCTOR_H
#define CHAOS_DOCTOR_H

#include <stdbool.h>

#include "chaos.h"

struct report {
	struct json_object *array; /* NULL unless it is to be JSON */
	bool has_fault;
	bool has_xendomains; /* whether that starts xl's guests at boot */
};

/* The remedy is dropped if the verdict is OK. */
__attribute__((format(printf, 5, 6))) void report_add(struct report *report,
						      enum chaos_verdict verdict,
						      const char *subject, const char *remedy,
						      const char *format, ...);

/* Each has a file of its name. */
void doctor_packages(struct report *report);
void doctor_units(struct report *report);
void doctor_settings(struct report *report);

#endif
