// SPDX-License-Identifier: BSD-2-Clause
#include "task.h"

#include "calls.h"
#include "events.h"
#include "ttrpc.h"

pthread_mutex_t tasks_lock = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t tasks_changed = PTHREAD_COND_INITIALIZER;

static struct process *table;
static bool is_closed;

static struct process **place_of(const char *task, const char *id)
{
	struct process **place = &table;

	while (*place && (strcmp((*place)->task->id, task) != 0 || strcmp((*place)->id, id) != 0))
		place = &(*place)->next;
	return place;
}

struct process *process_find(const char *task, const char *id, struct chaos_error *error)
{
	struct process *process;

	guard(&tasks_lock);
	process = *place_of(task, id);
	if (process)
		process->users++;
	else
		error_set(error, CHAOS_ERROR_NOT_FOUND, "there is no %s \"%.100s\"",
			  *id ? "process" : "task", *id ? id : task);
	return process;
}

uint32_t task_number_of(pid_t pid, bool *is_sandbox)
{
	guard(&tasks_lock);
	for (const struct process *process = table; process; process = process->next) {
		const struct task *task = process->task;

		*is_sandbox = task->spec.role == ROLE_SANDBOX;
		if (task->stand_in.id == pid && task->state == PROCESS_RUNNING)
			return task->number;
	}
	return 0;
}

static bool count_down(int *count)
{
	guard(&tasks_lock);
	return !--*count;
}

void process_release(struct process *process)
{
	struct task *task = process->task;

	if (!count_down(&process->users))
		return;
	streams_free(&process->streams);
	json_object_put(process->spec);
	free(process->id);
	free(process);
	if (!count_down(&task->processes))
		return;
	stand_in_stop(&task->stand_in);
	spec_free(&task->spec);
	free(task->root.path);
	json_object_put(task->mounts.parts);
	free(task->mounts.report);
	free(task->bundle);
	free(task->id);
	free(task);
}

static struct process *process_new(struct task *task, const char *id, bool has_terminal)
{
	struct process *process = need(allocate(sizeof(*process), NULL));

	*process = (struct process){ .users = 1,
				     .task = task,
				     .id = text_new("%s", id),
				     .number = *id ? calls_next_number() : task->number,
				     .streams = { .fds = { -1, -1, -1 }, .input_keeper = -1 },
				     .has_terminal = has_terminal };
	guard(&tasks_lock);
	task->processes++;
	return process;
}

/* The event goes out before any other call can find the process. */
static int enter(struct process *process, const char *topic, const void *event,
		 struct chaos_error *error)
{
	struct process **place;

	guard(&tasks_lock);
	place = place_of(process->task->id, process->id);
	if (*place)
		return error_exists(error, "the id \"%.100s\" is in use",
				    *process->id ? process->id : process->task->id);
	if (is_closed)
		return error_unavailable(error, "the shim has been shut down");
	if (*process->id && process->task->state != PROCESS_RUNNING)
		return error_unavailable(error, "the task is not running");
	*place = process;
	process->users++;
	events_publish(topic, event);
	return 0;
}

static int is_given_up(void *context UNUSED, uint64_t done UNUSED, uint64_t total UNUSED)
{
	guard(&tasks_lock);
	return is_closed;
}

static struct task *task_new(const char *id, const char *bundle)
{
	struct task *task = need(allocate(sizeof(*task), NULL));

	task->id = text_new("%s", id);
	task->bundle = text_new("%s", bundle);
	task->number = calls_next_number();
	task->mounts = (struct own_mounts){ task->id, task->number, NULL, NULL };
	return task;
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

/* A shim has one guest in its life. */
static int check_role(enum role role, struct chaos_error *error)
{
	static bool has_owner;
	const struct process *process;

	guard(&tasks_lock);
	if (role != ROLE_MEMBER) {
		bool is_second = has_owner;

		has_owner = true;
		return is_second ? error_exists(error, "this shim has had its task") : 0;
	}
	for (process = table; process; process = process->next)
		if (process->task->spec.role == ROLE_SANDBOX && process->state == PROCESS_RUNNING)
			return 0;
	return error_unavailable(error, "the container's pod is not running");
}

static int prepare(struct process *first, const Containerd__Task__V2__CreateTaskRequest *request,
		   struct chaos_error *error)
{
	struct task *task = first->task;

	if (check_request(request, error) || spec_read(&task->spec, task->bundle, error) ||
	    check_role(task->spec.role, error) || scope_start(task, error) ||
	    stand_in_start(&task->stand_in, task->spec.network, error) ||
	    root_prepare(&task->root, request, &task->spec, is_given_up, error))
		return -1;
	if (!hooks_run(task, "prestart", "creating", error) &&
	    !hooks_run(task, "createRuntime", "creating", error) &&
	    !streams_open(&first->streams,
			  (const char *[]){ request->stdin, request->stdout, request->stderr },
			  request->terminal, request->id, error))
		return 0;
	hooks_notify(task, "poststop", "stopped");
	root_unmount(task->bundle);
	return -1;
}

int task_create(const Containerd__Task__V2__CreateTaskRequest *request, pid_t *pid,
		struct chaos_error *error)
{
	cleanup_process struct process *first =
		process_new(task_new(request->id, request->bundle), "", request->terminal);
	Containerd__Events__TaskCreate event = CONTAINERD__EVENTS__TASK_CREATE__INIT;
	Containerd__Events__TaskIO io = CONTAINERD__EVENTS__TASK_IO__INIT;

	if (prepare(first, request, error))
		return -1;
	io.stdin = request->stdin;
	io.stdout = request->stdout;
	io.stderr = request->stderr;
	io.terminal = request->terminal;
	event.container_id = request->id;
	event.bundle = request->bundle;
	event.n_rootfs = request->n_rootfs;
	event.rootfs = request->rootfs;
	event.io = &io;
	event.pid = *pid = first->task->stand_in.id;
	return enter(first, "/tasks/create", &event, error);
}

int task_add_exec(const Containerd__Task__V2__ExecProcessRequest *request,
		  struct chaos_error *error)
{
	Containerd__Events__TaskExecAdded event = CONTAINERD__EVENTS__TASK_EXEC_ADDED__INIT;
	cleanup_process struct process *first = process_find(request->id, "", error);
	cleanup_process struct process *process = NULL;

	if (!first)
		return -1;
	if (!*request->exec_id || !request->spec)
		return error_invalid(error, "a process needs an id and a spec");
	if (first->task->spec.role == ROLE_SANDBOX)
		return error_invalid(error, "a pod's sandbox runs no process");
	process = process_new(first->task, request->exec_id, request->terminal);
	process->spec = spec_read_exec(request->spec->value.data, request->spec->value.len, error);
	if (!process->spec ||
	    streams_open(&process->streams,
			 (const char *[]){ request->stdin, request->stdout, request->stderr },
			 request->terminal, request->id, error))
		return -1;
	event.container_id = request->id;
	event.exec_id = request->exec_id;
	return enter(process, "/tasks/exec-added", &event, error);
}

static int check_pause(const struct task *task, bool is_paused, struct chaos_error *error)
{
	guard(&tasks_lock);
	if (task->state != PROCESS_RUNNING)
		return error_unavailable(error, "the task is not running");
	if (task->is_paused == is_paused)
		return error_unavailable(error, "the task is %s paused",
					 is_paused ? "already" : "not");
	return 0;
}

int task_pause(struct task *task, bool is_paused, struct chaos_error *error)
{
	Containerd__Events__TaskPaused paused = CONTAINERD__EVENTS__TASK_PAUSED__INIT;
	Containerd__Events__TaskResumed resumed = CONTAINERD__EVENTS__TASK_RESUMED__INIT;
	static pthread_mutex_t pausing = PTHREAD_MUTEX_INITIALIZER;

	guard(&pausing);
	if (check_pause(task, is_paused, error) ||
	    guest_tell("freeze", task->number, OBJECT(FLAG("frozen", is_paused)), error))
		return -1;
	pthread_mutex_lock(&tasks_lock);
	task->is_paused = is_paused;
	pthread_mutex_unlock(&tasks_lock);
	paused.container_id = resumed.container_id = task->id;
	events_publish(is_paused ? "/tasks/paused" : "/tasks/resumed",
		       is_paused ? &paused.base : &resumed.base);
	return 0;
}

/* The caller gets the table's use of it. */
static int take_out(struct process *process, struct chaos_error *error)
{
	struct process **place;

	guard(&tasks_lock);
	place = place_of(process->task->id, process->id);
	if (*place != process)
		return error_set(error, CHAOS_ERROR_NOT_FOUND, "it has been deleted");
	if (process->state < PROCESS_ENDING)
		return error_unavailable(error, "it is still running");
	*place = process->next;
	return 0;
}

static struct process *take_exec(const struct task *task)
{
	guard(&tasks_lock);
	for (struct process **place = &table; *place; place = &(*place)->next) {
		struct process *process = *place;

		if (process->task != task)
			continue;
		*place = process->next;
		return process;
	}
	return NULL;
}

/* They have ended with their container, but their output may still be on its way. */
static void delete_execs(const struct task *task)
{
	for (struct process *process; (process = take_exec(task)); process_release(process)) {
		process_cancel(process);
		process_wait(process);
		process_clear(process);
	}
}

int process_delete(struct process *process, struct chaos_error *error)
{
	Containerd__Events__TaskDelete event = CONTAINERD__EVENTS__TASK_DELETE__INIT;
	cleanup_process struct process *entry = NULL;
	Google__Protobuf__Timestamp ended;

	process_cancel(process);
	if (take_out(process, error))
		return -1;
	entry = process;
	process_wait(entry);
	if (is_first(process))
		delete_execs(process->task);
	process_clear(process);
	if (!is_first(process))
		return 0;
	root_remove_layer(&process->task->root);
	root_unmount(process->task->bundle);
	hooks_notify(process->task, "poststop", "stopped");
	ended = message_time(process->ended_ns);
	event.container_id = process->task->id;
	event.pid = process->task->stand_in.id;
	event.exit_status = process->status;
	event.exited_at = &ended;
	events_publish("/tasks/delete", &event);
	return 0;
}

bool tasks_close(void)
{
	guard(&tasks_lock);
	is_closed = !table;
	pthread_cond_broadcast(&tasks_changed);
	return is_closed;
}

void tasks_await_close(void)
{
	guard(&tasks_lock);
	while (!is_closed)
		pthread_cond_wait(&tasks_changed, &tasks_lock);
}
