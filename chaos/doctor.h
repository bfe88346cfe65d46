/* SPDX-License-Identifier: BSD-2-Clause */
/* chaos doctor's checks that ask other programs, which libchaos never starts. */
#ifndef CHAOS_DOCTOR_H
#define CHAOS_DOCTOR_H

#include "cli.h"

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

/* program.c */
#define PROGRAM_MISSING 127

/*
 * Run a program from PATH or from the system's folders. `*output` gets all that it prints, with
 * log lines as the journal would get them: "<PRIORITY>MESSAGE". The caller frees that. Returns
 * its exit status, PROGRAM_MISSING, or -1 if it could not start, was killed or took minutes.
 */
int program_run(const char *const *words, char **output);

#endif
