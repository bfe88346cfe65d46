/* SPDX-License-Identifier: BSD-2-Clause */
/* Most of MicroPython's functions call this before they do anything. See stack.c. */
#define HARD_MARGIN (32 * 1024)
#define SPARE_STACK 4096

	.text
	.globl __fentry__
__fentry__:
	cmp $stack_bottom + HARD_MARGIN, %rsp
	jb 1f
	ret
	/* Raising runs some of those functions, so it needs a stack that lies above the limit. */
1:	mov $spare_stack_top, %esp
	call stack_overflowed

	.section .noinit, "aw", @nobits
	.balign 16
	.skip SPARE_STACK
spare_stack_top:
