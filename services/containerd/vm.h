/* SPDX-License-Identifier: BSD-2-Clause */
/* The guest that a task runs in. Only this knows that a guest has one container. */
#ifndef SHIM_VM_H
#define SHIM_VM_H

#include <github.com/containerd/containerd/api/runtime/task/v2/shim.pb-c.h>

#include "spec.h"

/* Zero it to start. */
struct vm {
	char *note; /* a link in the bundle, whose text is the guest's UUID while it may exist */
	struct chaos_config *config;
	struct chaos_process *first; /* once it has started */
};

struct vm_usage {
	uint64_t cpu_ns, memory_bytes, limit_bytes;
};

/* The host, which is opened at the first call. */
struct chaos_host *vm_host(struct chaos_error *error);

/* Read the bundle, and make its image if need be. No guest exists yet. Free it in any case. */
int vm_prepare(struct vm *vm, const Containerd__Task__V2__CreateTaskRequest *request,
	       struct command *command, chaos_progress *progress, struct chaos_error *error);
/* The result belongs to the VM. */
struct chaos_process *vm_run(struct vm *vm, const struct command *command, const int streams[3],
			     struct chaos_error *error);
/* These four are for a VM that has started. Free the result of the first. */
struct chaos_process *vm_exec(const struct vm *vm, const struct command *command, bool has_terminal,
			      const int streams[3], struct chaos_error *error);
int vm_pause(const struct vm *vm, bool is_paused, struct chaos_error *error);
int vm_measure(const struct vm *vm, struct vm_usage *usage, struct chaos_error *error);
bool vm_has_ended(const struct vm *vm);
/* Whether or not the guest agrees, or exists. */
int vm_destroy(const struct vm *vm, struct chaos_error *error);
/* Once the guest is gone. */
void vm_forget(const struct vm *vm);
void vm_free(struct vm *vm);

/* Destroy the guest that a shim which has died may have left for this bundle. */
int vm_clear_bundle(const char *bundle, struct chaos_error *error);

#endif
