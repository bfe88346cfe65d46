/* SPDX-License-Identifier: BSD-2-Clause */
/* Taking over the user's terminal, and giving it back however the command ends. */
#ifndef CHAOS_TERMINAL_H
#define CHAOS_TERMINAL_H

#include <stdbool.h>

/* Whether standard input is a terminal that another job has, so that reading would stop us. */
bool terminal_is_taken(void);

/* Have each key as it is typed, if standard input is a terminal that is ours. */
void terminal_enter(void);
/* Have terminal_leave() print this, if standard output is a terminal. It is not copied. */
void terminal_on_leave(const char *sequence);
/* It also runs at exit and on a fatal signal, and is safe from any thread. */
void terminal_leave(void);

#endif
