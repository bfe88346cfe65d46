/* SPDX-License-Identifier: BSD-2-Clause */
/* The list that the checks of a host add to. */
#ifndef API_DOCTOR_FINDINGS_H
#define API_DOCTOR_FINDINGS_H

#include <stdbool.h>

#include "chaos.h"

/* Zero it to start. */
struct findings {
	struct chaos_finding **list;
	size_t count;
	bool is_short; /* of memory */
};

/* The subject is not copied. The remedy is dropped if the verdict is OK. */
__attribute__((format(printf, 5, 6))) void findings_add(struct findings *findings,
							enum chaos_verdict verdict,
							const char *subject, const char *remedy,
							const char *format, ...);
/* Hand the list over, or free it and fail. */
struct chaos_finding **findings_finish(struct findings *findings, struct chaos_error *error);

#endif
