/* SPDX-License-Identifier: BSD-2-Clause */
/* Making one call fail, or killing the operation there. */
#ifndef STANDIN_FAULT_H
#define STANDIN_FAULT_H

#include <stdbool.h>

#include "../unit.h"
#include "chaos.h"

/* __wrap_NAME takes the calls that other files make to NAME, and __real_NAME is the original. */
#define STAND_IN(name) __typeof__(name) __wrap_##name, __real_##name

enum fault_kind {
	FAULT_NONE,
	FAULT_ERROR,
	FAULT_KILL,
};

extern struct fault_plan {
	enum fault_kind kind;
	int step; /* counting from 1 */
	void (*on_step)(const char *call); /* or NULL */
	jmp_buf killed; /* where a kill goes */

	int steps_taken;
	const char *call; /* at which it struck, or NULL */
} faults;

/* One step. They return -1 for the one that is to fail, with errno or with the error. */
int fault_at(const char *function);
int fault_at_with(const char *function, struct chaos_error *error);
#define fault() fault_at(__func__)
#define fault_with(error) fault_at_with(__func__, error)

/* As assert_true(), but a failure also names the fault. */
#define require(condition) ((condition) ? (void)0 : fault_report(__FILE__, __LINE__, #condition))
_Noreturn void fault_report(const char *file, int line, const char *what);

/* system.c: the client's end of a socket that stands in for chaosd's, or -1 for no chaosd. */
extern int daemon_socket;

#endif
