/* SPDX-License-Identifier: BSD-2-Clause */
/* The interpreter's stack: its bounds, and the objects that it points to. */
#ifndef MINIPYTHON_STACK_H
#define MINIPYTHON_STACK_H

/* Once the heap works. */
void stack_init(void);

/* For guard.S. */
_Noreturn void stack_overflowed(void);

#endif /* MINIPYTHON_STACK_H */
