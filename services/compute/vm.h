/* SPDX-License-Identifier: BSD-2-Clause */
/* One program's VM, from its start to its end. */
#ifndef COMPUTE_VM_H
#define COMPUTE_VM_H

#include "instance.h"
#include "outcome.h"

struct task {
	char *program;
	uint32_t program_size;
	uint32_t time_ms;
	uint32_t output_bytes;
};

/* Zero it to start. */
struct vm {
	struct chaos_guest *guest;
	uint64_t mailbox; /* the header's address */
	uint32_t output_bytes;
	uint64_t started_us, deadline_us, stopped_us;
	bool has_ended;
};

/* No two VMs may use a slot at once. Call vm_destroy() even after a failure. */
int vm_start(struct vm *vm, const struct instance *instance, uint32_t slot, const struct task *task,
	     struct chaos_error *error);

/* Returns 1 once the program has ended or is out of time, 0 if not within `ms`, or -1. */
int vm_wait(struct vm *vm, int ms, struct chaos_error *error);

/* After that. The caller frees the outcome's output, even after a failure. */
int vm_collect(const struct vm *vm, struct outcome *outcome, struct chaos_error *error);

void vm_destroy(struct vm *vm);

#endif
