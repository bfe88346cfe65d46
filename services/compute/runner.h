/* SPDX-License-Identifier: BSD-2-Clause */
/* The programs that wait for a VM, and a thread for each VM that may run. */
#ifndef COMPUTE_RUNNER_H
#define COMPUTE_RUNNER_H

#include "vm.h"
#include "workers.h"

struct runner {
	const struct instance *instance;
	struct workers workers;
	atomic_uint unanswered; /* waiting or running */
	atomic_uint slots; /* that threads have taken */
};

struct order {
	struct job job;
	struct runner *runner;
	struct task task;
	int client; /* its socket. The order is dropped if that hangs up */
	/* Called once, on any thread. It takes over the JSON, which is NULL if memory ran out. */
	void (*answer)(struct order *order, unsigned int http_status, char *json);
};

/* This also runs one program, to see that the image works. -1 once it has said why not. */
int runner_start(struct runner *runner, const struct instance *instance);

/* From one thread. The order must last until it is answered, which with a full queue is at once. */
void runner_submit(struct runner *runner, struct order *order);

/* Answer every order, now and from now on, and return when no VM is left. */
void runner_stop(struct runner *runner);

#endif
