// SPDX-License-Identifier: BSD-2-Clause
#include "vm.h"

#include "snapshot.h"

#define NOTE "%s/chaos-guest"
#define UUID_SIZE 37

struct chaos_host *vm_host(struct chaos_error *error)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static struct chaos_host *host;

	guard(&lock);
	host = host ?: chaos_host_open(error);
	return host;
}

static int set_identity(struct chaos_settings *settings, const char *id, struct chaos_error *error)
{
	char uuid[UUID_SIZE + 1];

	if (!read_line(uuid, sizeof(uuid), "/proc/sys/kernel/random/uuid"))
		return error_errno(error, "cannot make a UUID");
	if (chaos_settings_set(settings, "uuid", uuid, error) ||
	    chaos_settings_set(settings, "name", formatted("%.50s.%.76s", shim_namespace, id),
			       error) ||
	    chaos_settings_add(settings, "labels",
			       formatted("containerd.namespace=%s", shim_namespace), error))
		return -1;
	return chaos_settings_add(settings, "labels", formatted("containerd.id=%s", id), error);
}

static int set_command(struct chaos_settings *settings, const struct command *command,
		       const Containerd__Task__V2__CreateTaskRequest *request,
		       struct chaos_error *error)
{
	for (char *const *word = command->arguments.items; *word; word++)
		if (chaos_settings_add(settings, "command", *word, error))
			return -1;
	if (chaos_settings_set(settings, "terminal", request->terminal ? "1" : "0", error))
		return -1;
	return chaos_settings_set(settings, "interactive", *request->stdin ? "1" : "0", error);
}

static int check_request(const Containerd__Task__V2__CreateTaskRequest *request,
			 struct chaos_error *error)
{
	if (*request->checkpoint)
		return error_invalid(error, "chaos cannot restore a checkpoint");
	if (request->options && request->options->value.len)
		return error_invalid(error, "chaos takes no runtime options, and got %.100s",
				     request->options->type_url);
	return 0;
}

int vm_prepare(struct vm *vm, const Containerd__Task__V2__CreateTaskRequest *request,
	       struct command *command, chaos_progress *progress, struct chaos_error *error)
{
	cleanup_settings struct chaos_settings *settings =
		chaos_settings_parse("vif = []", "the spec", error);
	struct snapshot snapshot;
	struct chaos_host *host;

	vm->note = text_new(NOTE, request->bundle);
	if (!settings || spec_read(request->bundle, command, settings, error) ||
	    check_request(request, error) ||
	    snapshot_read(&snapshot, request->rootfs, request->n_rootfs, error) ||
	    chaos_settings_set(settings, "image", snapshot.image.text, error) ||
	    set_identity(settings, request->id, error) ||
	    set_command(settings, command, request, error))
		return -1;
	vm->config = chaos_config_new(settings, error);
	host = vm->config ? vm_host(error) : NULL;
	return host ? snapshot_provide(host, &snapshot, progress, error) : -1;
}

static const char *uuid_of(const struct vm *vm)
{
	return chaos_config_get_string(vm->config, "uuid", 0);
}

struct chaos_process *vm_run(struct vm *vm, const struct command *command, const int streams[3],
			     struct chaos_error *error)
{
	if (network_check(error))
		return NULL;
	if (symlink(uuid_of(vm), vm->note)) {
		error_errno(error, "cannot make %.300s", vm->note);
		return NULL;
	}
	vm->first = chaos_run_with(vm_host(NULL), vm->config, command->options.items,
				   CHAOS_CREATE_NO_LOG, streams, error);
	return vm->first;
}

struct chaos_process *vm_exec(const struct vm *vm, const struct command *command, bool has_terminal,
			      const int streams[3], struct chaos_error *error)
{
	return chaos_guest_exec(
		chaos_process_guest(vm->first), command->arguments.items, command->options.items,
		CHAOS_EXEC_BOUND | CHAOS_EXEC_FRESH_ENV | (has_terminal ? CHAOS_EXEC_TERMINAL : 0),
		streams, error);
}

int vm_pause(const struct vm *vm, bool is_paused, struct chaos_error *error)
{
	const struct chaos_guest *guest = chaos_process_guest(vm->first);

	return is_paused ? chaos_guest_pause(guest, error) : chaos_guest_unpause(guest, error);
}

/* These are Xen's figures, so the guest has no say in them. */
int vm_measure(const struct vm *vm, struct vm_usage *usage, struct chaos_error *error)
{
	cleanup_guest struct chaos_guest *guest =
		chaos_guest_refresh(chaos_process_guest(vm->first), error);

	if (!guest)
		return -1;
	*usage = (struct vm_usage){ chaos_guest_cpu_ns(guest), chaos_guest_memory_kib(guest) * 1024,
				    chaos_config_get_number(vm->config, "memory", 0) * MIB };
	return 0;
}

bool vm_has_ended(const struct vm *vm)
{
	return !chaos_guest_wait_ended(chaos_process_guest(vm->first), 0, NULL);
}

static int destroy(const char *uuid, struct chaos_error *error)
{
	struct chaos_host *host = vm_host(error);
	cleanup_guest struct chaos_guest *guest =
		host ? chaos_guest_find_uuid(host, uuid, error) : NULL;

	if (guest && !chaos_guest_destroy(guest, error))
		return 0;
	return host && error->code == CHAOS_ERROR_NOT_FOUND ? 0 : -1;
}

int vm_destroy(const struct vm *vm, struct chaos_error *error)
{
	return destroy(uuid_of(vm), error);
}

void vm_forget(const struct vm *vm)
{
	unlink(vm->note);
}

void vm_free(struct vm *vm)
{
	chaos_process_free(vm->first);
	chaos_config_free(vm->config);
	free(vm->note);
}

int vm_clear_bundle(const char *bundle, struct chaos_error *error)
{
	cleanup_free char *note = text_new(NOTE, bundle);
	char uuid[UUID_SIZE] = "";

	if (readlink(note, uuid, sizeof(uuid) - 1) < 0)
		return errno == ENOENT ? 0 : error_errno(error, "cannot read %.300s", note);
	return destroy(uuid, error);
}
