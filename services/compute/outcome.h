/* SPDX-License-Identifier: BSD-2-Clause */
/* What became of a program, and the replies that say so. */
#ifndef COMPUTE_OUTCOME_H
#define COMPUTE_OUTCOME_H

#include "../services.h"

#define NO_EXIT_STATUS (-1)

struct outcome {
	char *output; /* any bytes */
	size_t output_size;
	int exit_status;
	const char *limit; /* "time", "memory", "output" or NULL */
	bool crashed;
	uint64_t time_us;
};

/* One line of JSON, with no control character but its newline. The caller frees it. Or NULL. */
char *outcome_json(const struct outcome *outcome);
char *error_json(const char *message);

#endif
