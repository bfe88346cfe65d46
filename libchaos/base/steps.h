/* SPDX-License-Identifier: BSD-2-Clause */
/* Where a create's time went. */
#ifndef BASE_STEPS_H
#define BASE_STEPS_H

#include <stdint.h>

/* In the order of a cold create. chaosd's answers have them by number. */
enum step {
	STEP_REQUEST, /* whatever the others leave: opening files, and talking to chaosd */
	STEP_CHECK,
	STEP_DOMAIN,
	STEP_MEMORY,
	STEP_RECORD,
	STEP_STORE,
	STEP_KERNEL,
	STEP_DEVICES,
	STEP_LOAD,
	STEP_START,
	STEP_COUNT
};

struct steps {
	int64_t last_ns;
	uint64_t ns[STEP_COUNT];
};

struct steps steps_begin(void);
/* Put the time since the last call down to this step. `steps` may be NULL. */
void steps_note(struct steps *steps, enum step step);
/* Break the time since the last call down by what another process noted meanwhile. */
void steps_include(struct steps *steps, const struct steps *theirs);
const char *step_name(enum step step);

#endif
