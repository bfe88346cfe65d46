// SPDX-License-Identifier: BSD-2-Clause
#include "calls.h"
#include "task.h"

/* A terminal that nobody reads would fill up. */
static struct json_object *request_for(struct process *process)
{
	struct streams *streams = &process->streams;
	struct json_object *wanted = need(json_object_new_array());

	if (process->has_terminal)
		close_fd(&streams->fds[2]);
	if (process->has_terminal && streams->fds[1] < 0)
		streams->fds[1] = open("/dev/null", O_WRONLY | O_CLOEXEC);
	for (int i = 0; i < 3; i++) {
		json_object_array_add(wanted, json_object_new_boolean(streams->fds[i] >= 0));
		if (i)
			link_add_sink(CHANNEL(process->number, i), take_fd(&streams->fds[i]));
	}
	return OBJECT({ "streams", wanted }, FLAG("terminal", process->has_terminal),
		      FLAG("devices", process->task->spec.has_all_devices));
}

static void fit_terminal(const struct process *process, struct json_object *spec)
{
	guard(&tasks_lock);
	object_set(spec, (struct member)FLAG("terminal", process->has_terminal));
	if (process->has_terminal && (process->rows || process->columns))
		object_set(spec, (struct member){ "consoleSize",
						  OBJECT(NUMBER("height", process->rows),
							 NUMBER("width", process->columns)) });
}

static int join_pids(const struct spec *spec, struct chaos_error *error)
{
	bool is_sandbox = false;
	uint32_t number = task_number_of(spec->pids_of, &is_sandbox);
	struct json_object *item;

	if (!number)
		return error_invalid(
			error, "no container of the pod has the PID namespace that it is to join");
	for_each_item(item, array_at(object_at(spec->json, "linux"), "namespaces"))
		if (!strcmp(text_at(item, "type"), "pid"))
			object_set(item, (struct member)TEXT("path",
							     formatted(POD_PID_NAMESPACE, number)));
	return is_sandbox ? guest_tell("share-pids", number, NULL, error) : 0;
}

/* One that the guest might still start later could never be stopped. */
static int start_container(struct process *process, struct chaos_error *error)
{
	struct task *task = process->task;
	const struct spec *spec = &task->spec;
	int root = root_provide(&task->root, error);
	struct json_object *request;

	if (root < 0 || mounts_provide(spec, &task->mounts, error) ||
	    (spec->pids_of && join_pids(spec, error)) ||
	    (spec->role == ROLE_MEMBER && !asks_nothing(spec->set_up) && vm_set_up(spec, error)))
		return -1;
	fit_terminal(process, object_at(spec->json, "process"));
	request = request_for(process);
	object_set(request, (struct member)SHARED("spec", spec->json));
	object_set(request, (struct member)SHARED("parts", task->mounts.parts));
	object_set(request, (struct member)NUMBER("root", root));
	object_set(request, (struct member)TEXT("layer", task->root.layer.text));
	if (!guest_tell("start", process->number, request, error))
		return 0;
	if (error->code == CHAOS_ERROR_TIMEOUT)
		vm_destroy(NULL);
	return -1;
}

static int start_exec(struct process *process, struct chaos_error *error)
{
	struct json_object *request = request_for(process);

	fit_terminal(process, process->spec);
	object_set(request, (struct member)SHARED("process", process->spec));
	object_set(request, (struct member)NUMBER("container", process->task->number));
	return guest_tell("exec", process->number, request, error);
}

int launch_in_guest(struct process *process, struct chaos_error *error)
{
	const struct task *task = process->task;

	if (owns_guest(process) && vm_start(task->id, task->bundle, &task->spec, error))
		return -1;
	if (task->spec.role == ROLE_SANDBOX)
		return forward_start(error);
	if (is_first(process) ? start_container(process, error) : start_exec(process, error))
		return -1;
	process->is_in_guest = true;
	link_add_source(CHANNEL(process->number, 0), take_fd(&process->streams.fds[0]));
	return 0;
}
