// SPDX-License-Identifier: BSD-2-Clause
/*
 * MicroPython checks its depth at calls, but not where it compiles, compares or hashes something
 * that is deeply nested. guard.S stops those halfway through the margin that the check leaves.
 * The other half is for the runtime, whose event handlers run on the same stack.
 */
#include "stack.h"

#include "py/cstack.h"
#include "py/gc.h"
#include "py/runtime.h"

extern char stack_bottom[], stack_top[];

/* Made ahead of time, as a collection cannot run on the guard's own stack. */
MP_REGISTER_ROOT_POINTER(mp_obj_t overflow_error);

void stack_init(void)
{
	mp_cstack_init_with_top(stack_top, stack_top - stack_bottom);
	MP_STATE_PORT(overflow_error) = mp_obj_new_exception_arg1(
		&mp_type_RuntimeError,
		MP_OBJ_NEW_QSTR(MP_QSTR_maximum_space_recursion_space_depth_space_exceeded));
}

void stack_overflowed(void)
{
	mp_obj_exception_clear_traceback(MP_STATE_PORT(overflow_error));
	nlr_raise(MP_STATE_PORT(overflow_error));
}

mp_uint_t mp_cstack_usage(void)
{
	return stack_top - (char *)__builtin_frame_address(0);
}

/* Loops that run in C, over an iterator or a regular expression, come here at each turn. */
void mp_cstack_check(void)
{
	if (mp_cstack_usage() >= MP_STATE_THREAD(stack_limit))
		mp_raise_recursion_depth();
	count_step();
}

static __attribute__((noinline)) void mark_from_stack(void)
{
	void **frame = __builtin_frame_address(0);

	gc_collect_root(frame, (void **)stack_top - frame);
}

void gc_collect(void)
{
	/* This puts the callers' registers on the stack. */
	__builtin_unwind_init();
	gc_collect_start();
	mark_from_stack();
	gc_collect_end();
}
