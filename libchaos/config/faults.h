/* SPDX-License-Identifier: BSD-2-Clause */
/* Going on past a fault in a config, so that all of them can be shown at once. */
#ifndef CONFIG_FAULTS_H
#define CONFIG_FAULTS_H

#include "config/resolve.h"

/* Fill in the first part, and zero the rest. */
struct faults {
	const char *origin;
	chaos_config_fault *report; /* or NULL */
	void *context;

	unsigned int count;
	char keys[CHAOS_CONFIG_FAULTS_MAX][WORD_MAX + 1];
	struct chaos_error first;
};

/*
 * Note the fault that `error` holds, in the setting of the key that starts `text`. Returns 0 to go
 * on, or -1 to stop with `error`, as it always does if `faults` is NULL.
 */
int faults_note(struct faults *faults, const char *text, struct chaos_error *error);
/* Whether the setting of one of these keys had a fault, and so its value is not known. */
bool faults_touch(const struct faults *faults, const char *keys);
/* `last` is what stopped the reading, or NULL. Returns -1 with the first fault, if there was one.
 */
int faults_finish(struct faults *faults, const struct chaos_error *last, struct chaos_error *error);

#endif
