// SPDX-License-Identifier: BSD-2-Clause
/* One program's VM, from its start to its end. */
#include <inttypes.h>
#include <sys/param.h>

#include "../../unikernels/guests/minipython/mailbox_layout.h"
#include "compute.h"

#define PAGE 4096UL
/* A short result comes with the header, in one read. */
#define FIRST_READ 2048

static int create(struct vm *vm, const struct instance *instance, uint32_t slot,
		  struct chaos_error *error)
{
	const unsigned int flags = CHAOS_CREATE_PAUSED | CHAOS_CREATE_NO_LOG;
	cleanup_config struct chaos_config *config = NULL;
	char word[40];

	snprintf(word, sizeof(word), MAILBOX_WORD "%" PRIu64, vm->mailbox);
	config = instance_config(instance, slot, word, error);
	if (!config)
		return -1;
	vm->guest = chaos_guest_create(instance->host, config, flags, error);
	/* The slot's last guest is still there if destroying it failed. */
	if (!vm->guest && error->code == CHAOS_ERROR_EXISTS) {
		instance_evict(instance, config);
		vm->guest = chaos_guest_create(instance->host, config, flags, error);
	}
	return vm->guest ? 0 : -1;
}

static int post(const struct vm *vm, const struct task *task, struct chaos_error *error)
{
	const struct mailbox header = { .magic = MAILBOX_MAGIC,
					.program_size = task->program_size,
					.output_limit = task->output_bytes };
	size_t room = MAILBOX_PROGRAM_ROOM(task->program_size);
	cleanup_free char *bytes = allocate(room + sizeof(header), error);

	if (!bytes)
		return -1;
	memcpy(bytes, task->program, task->program_size);
	memcpy(bytes + room, &header, sizeof(header));
	return chaos_guest_write_memory(vm->guest, vm->mailbox - room, bytes, room + sizeof(header),
					error);
}

int vm_start(struct vm *vm, const struct instance *instance, uint32_t slot, const struct task *task,
	     struct chaos_error *error)
{
	size_t room = MAILBOX_PROGRAM_ROOM(task->program_size);
	size_t size = roundup(room + sizeof(struct mailbox) + task->output_bytes, PAGE);

	vm->mailbox = instance->options->memory_mib * MIB - size + room;
	vm->output_bytes = task->output_bytes;
	if (create(vm, instance, slot, error) || post(vm, task, error))
		return -1;
	vm->started_us = monotonic_ns() / 1000;
	if (chaos_guest_unpause(vm->guest, error))
		return -1;
	vm->deadline_us = monotonic_ns() / 1000 + task->time_ms * 1000UL;
	return 0;
}

int vm_wait(struct vm *vm, int ms, struct chaos_error *error)
{
	uint64_t now = monotonic_ns() / 1000,
		 left_us = vm->deadline_us > now ? vm->deadline_us - now : 0;

	vm->has_ended =
		!chaos_guest_wait_ended(vm->guest, MIN(ms, (int)howmany(left_us, 1000)), error);
	if (!vm->has_ended && error->code != CHAOS_ERROR_TIMEOUT)
		return -1;
	vm->stopped_us = monotonic_ns() / 1000;
	return vm->has_ended || !left_us;
}

/* The host has timed the guest, and holds what it says of itself against the limit on output. */
static void judge(const struct vm *vm, const struct mailbox *header, struct outcome *outcome)
{
	bool has_status = header->exit_status <= UINT8_MAX;

	outcome->exit_status = NO_EXIT_STATUS;
	if (!vm->has_ended) {
		outcome->limit = "time";
	} else if (header->ending == MAILBOX_EXITED && has_status) {
		outcome->exit_status = header->exit_status;
	} else if (header->ending == MAILBOX_OUT_OF_MEMORY && has_status) {
		outcome->exit_status = header->exit_status;
		outcome->limit = "memory";
	} else if (header->ending == MAILBOX_OUT_OF_ROOM &&
		   outcome->output_size == vm->output_bytes) {
		outcome->limit = "output";
	} else {
		outcome->crashed = true;
	}
}

int vm_collect(const struct vm *vm, struct outcome *outcome, struct chaos_error *error)
{
	struct {
		struct mailbox header;
		char output[FIRST_READ];
	} first;
	size_t have = MIN(vm->output_bytes, sizeof(first.output));

	*outcome = (struct outcome){ .time_us = vm->stopped_us - vm->started_us };
	if ((!vm->has_ended && chaos_guest_pause(vm->guest, error)) ||
	    chaos_guest_read_memory(vm->guest, vm->mailbox, &first, sizeof(first.header) + have,
				    error))
		return -1;
	outcome->output_size = MIN(first.header.output_size, vm->output_bytes);
	outcome->output = malloc(outcome->output_size + 1);
	if (!outcome->output)
		return error_no_memory(error);
	judge(vm, &first.header, outcome);
	memcpy(outcome->output, first.output, MIN(have, outcome->output_size));
	if (outcome->output_size <= have)
		return 0;
	return chaos_guest_read_memory(vm->guest, vm->mailbox + sizeof(first.header) + have,
				       outcome->output + have, outcome->output_size - have, error);
}

void vm_destroy(struct vm *vm)
{
	if (vm->guest)
		instance_destroy_guest(vm->guest);
	chaos_guest_free(vm->guest);
	vm->guest = NULL;
}
