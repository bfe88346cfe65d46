// SPDX-License-Identifier: BSD-2-Clause
#include "fault.h"

#include <errno.h>

#include "base/error.h"

struct fault_plan faults;

int fault_at(const char *function)
{
	const char *call = function + strlen("__wrap_") * !strncmp(function, "__wrap_", 7);

	if (faults.on_step)
		faults.on_step(call);
	if (!faults.kind || faults.call || ++faults.steps_taken != faults.step)
		return 0;
	faults.call = call;
	if (faults.kind == FAULT_KILL)
		longjmp(faults.killed, 1);
	errno = EIO;
	return -1;
}

int fault_at_with(const char *function, struct chaos_error *error)
{
	return fault_at(function) ? error_errno(error, "a step failed as planned") : 0;
}

void fault_report(const char *file, int line, const char *what)
{
	if (faults.call)
		print_error("With %s at step %d, in %s():\n",
			    faults.kind == FAULT_KILL ? "a kill" : "an error", faults.step,
			    faults.call);
	_assert_true(false, what, file, line);
	abort();
}
