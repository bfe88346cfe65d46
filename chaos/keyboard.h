/* SPDX-License-Identifier: BSD-2-Clause */
/* A thread that types standard input on a guest's console. The detach key ends the process. */
#ifndef CHAOS_KEYBOARD_H
#define CHAOS_KEYBOARD_H

#include <pthread.h>

#include "chaos.h"

struct keyboard {
	const struct chaos_guest *guest;
	char detach_key;
	int stop; /* an eventfd */
	pthread_t thread;
};

/* Fill in the guest and the key first. Returns -1 and sets errno on failure. */
int keyboard_start(struct keyboard *keyboard);
void keyboard_stop(struct keyboard *keyboard);

#endif
