// SPDX-License-Identifier: BSD-2-Clause
/* A process from its start to its end. While it runs, a thread waits for the guest's word of it. */
#include <signal.h>

#include "calls.h"
#include "events.h"
#include "task.h"
#include "ttrpc.h"

#define STATUS_NOT_STARTED 128
#define STATUS_UNKNOWN 255
#define OUTPUT_MS 5000
#define KILL_MS 20000
#define OOM_PAUSE_S 1
#define REPORT_MAX 4096
#define SIGNAL_MAX 64
#define BIT(signal) (1ULL << ((signal) - 1))

/* With the lock. */
static void set_state(struct process *process, enum process_state state)
{
	process->state = state;
	if (is_first(process))
		process->task->state = state;
	if (state == PROCESS_STOPPED)
		pthread_cond_broadcast(&tasks_changed);
}

static void publish_start(const struct process *process)
{
	Containerd__Events__TaskExecStarted exec = CONTAINERD__EVENTS__TASK_EXEC_STARTED__INIT;
	Containerd__Events__TaskStart task = CONTAINERD__EVENTS__TASK_START__INIT;

	task.container_id = exec.container_id = process->task->id;
	task.pid = exec.pid = process->task->stand_in.id;
	exec.exec_id = process->id;
	if (is_first(process))
		events_publish("/tasks/start", &task);
	else
		events_publish("/tasks/exec-started", &exec);
}

static void publish_exit(const struct process *process)
{
	Containerd__Events__TaskExit event = CONTAINERD__EVENTS__TASK_EXIT__INIT;
	Google__Protobuf__Timestamp ended = message_time(process->ended_ns);

	event.container_id = process->task->id;
	event.id = is_first(process) ? process->task->id : process->id;
	event.pid = process->task->stand_in.id;
	event.exit_status = process->status;
	event.exited_at = &ended;
	events_publish("/tasks/exit", &event);
}

static void publish_oom(const struct task *task)
{
	Containerd__Events__TaskOOM event = CONTAINERD__EVENTS__TASK_OOM__INIT;

	event.container_id = task->id;
	events_publish("/tasks/oom", &event);
}

static void end(struct process *process, uint32_t status)
{
	const struct timespec deadline = time_after(OUTPUT_MS);

	pthread_mutex_lock(&tasks_lock);
	set_state(process, PROCESS_ENDING);
	pthread_mutex_unlock(&tasks_lock);
	streams_close_output(&process->streams);
	for (int i = 1; i < 3; i++)
		if (!process->is_in_guest)
			link_close(CHANNEL(process->number, i), NULL);
		else if (is_first(process))
			link_collect(CHANNEL(process->number, i), &deadline);
	if (owns_guest(process))
		vm_destroy(NULL);

	guard(&tasks_lock);
	process->status = status;
	process->ended_ns = realtime_ns();
	publish_exit(process);
	set_state(process, PROCESS_STOPPED);
}

static uint32_t status_without_guest(const struct process *process)
{
	if (owns_guest(process) && !vm_was_destroyed())
		log_line(LOG_ERR, "the guest of task %s has %s", process->task->id,
			 calls_were_broken() ? "broken its protocol" : "crashed or was destroyed");
	return calls_were_broken() ? STATUS_UNKNOWN : STATUS_KILLED;
}

static void keep_report(const struct process *process, struct json_object *reply)
{
	const char *path = process->task->mounts.report;
	size_t size = size_at(reply, "report");

	if (is_first(process) && path && size && size <= REPORT_MAX &&
	    file_write(AT_FDCWD, path, text_at(reply, "report"), size))
		log_line(LOG_ERR, "cannot write %s: %m", path);
}

/* A guest that refuses to wait has lost track of the process. */
static uint32_t await_status(const struct process *process)
{
	for (bool has_had_oom = false;; has_had_oom = true) {
		struct chaos_error error;
		cleanup_json struct json_object *reply =
			guest_ask("wait", process->number, NULL, CALL_FOR_GOOD, &error);

		if (!reply && error.code == CHAOS_ERROR_ENDED)
			return status_without_guest(process);
		if (!reply) {
			log_line(LOG_ERR, "task %s: %s", process->task->id, error.message);
			vm_destroy(NULL);
			return STATUS_UNKNOWN;
		}
		if (!flag_at(reply, "oom")) {
			keep_report(process, reply);
			return (uint8_t)number_at(reply, "status");
		}
		publish_oom(process->task);
		if (has_had_oom)
			sleep(OOM_PAUSE_S);
	}
}

static void *watch(void *context)
{
	cleanup_process struct process *process = context;

	if (!process->is_in_guest)
		calls_await_loss();
	end(process, process->is_in_guest ? await_status(process) : status_without_guest(process));
	return NULL;
}

static int begin(struct process *process, struct chaos_error *error)
{
	const struct task *task = process->task;

	guard(&tasks_lock);
	if (process->state != PROCESS_CREATED)
		return error_unavailable(error, "it has been started or killed already");
	if (!is_first(process) && (task->state != PROCESS_RUNNING || task->is_paused))
		return error_unavailable(error, "the task is %s",
					 task->is_paused ? "paused" : "not running");
	if (streams_open_input(&process->streams, error))
		return -1;
	set_state(process, PROCESS_STARTING);
	return 0;
}

/* Returns the signals that have come meanwhile. */
static uint64_t let_run(struct process *process)
{
	guard(&tasks_lock);
	process->users++;
	set_state(process, PROCESS_RUNNING);
	publish_start(process);
	thread_detach(watch, process);
	return process->signals;
}

bool process_is_running(const struct process *process)
{
	guard(&tasks_lock);
	return process->state == PROCESS_RUNNING;
}

static struct json_object *size_of(const struct process *process)
{
	guard(&tasks_lock);
	if (!process->has_terminal || process->state != PROCESS_RUNNING ||
	    !(process->rows || process->columns))
		return NULL;
	return OBJECT(NUMBER("rows", process->rows), NUMBER("columns", process->columns));
}

static void pass_size(const struct process *process)
{
	struct json_object *size = size_of(process);

	if (size)
		guest_tell("resize", process->number, size, NULL);
}

int process_launch(struct process *process, struct chaos_error *error)
{
	uint64_t signals;

	if (begin(process, error))
		return -1;
	if (launch_in_guest(process, error)) {
		end(process, STATUS_NOT_STARTED);
		/* containerd would take "not found" for the task's. */
		error->code = CHAOS_ERROR_SYSTEM;
		return -1;
	}
	signals = let_run(process);
	pass_size(process);
	for (int signal = 1; signal <= SIGNAL_MAX; signal++)
		if (signals & BIT(signal))
			process_kill(process, signal, false, NULL);
	if (is_first(process))
		hooks_notify(process->task, "poststart", "running");
	return 0;
}

static bool claim_unstarted(struct process *process)
{
	guard(&tasks_lock);
	if (process->state != PROCESS_CREATED)
		return false;
	set_state(process, PROCESS_ENDING);
	return true;
}

void process_cancel(struct process *process)
{
	if (claim_unstarted(process))
		end(process, STATUS_KILLED);
}

/* Returns 1 if it is to be sent now. */
static int note_signal(struct process *process, uint32_t signal, struct chaos_error *error)
{
	guard(&tasks_lock);
	if (process->state >= PROCESS_ENDING)
		return error_set(error, CHAOS_ERROR_NOT_FOUND, "process already finished");
	if (signal && process->state == PROCESS_STARTING)
		process->signals |= BIT(signal);
	return signal && process->state == PROCESS_RUNNING;
}

static bool ends_by(const struct process *process, const struct timespec *deadline)
{
	guard(&tasks_lock);
	while (process->state < PROCESS_ENDING)
		if (pthread_cond_clockwait(&tasks_changed, &tasks_lock, CLOCK_MONOTONIC, deadline))
			return process->state >= PROCESS_ENDING;
	return true;
}

/* A container's SIGKILL is not left to the goodwill of its guest. */
static int send_signal(const struct process *process, uint32_t signal, bool is_for_all,
		       struct chaos_error *error)
{
	const struct timespec deadline = time_after(KILL_MS);
	cleanup_json struct json_object *reply = guest_ask(
		"signal", process->number,
		OBJECT(NUMBER("signal", signal), FLAG("all", is_for_all)), KILL_MS, error);

	if (signal != SIGKILL || !is_first(process))
		return reply || !process_is_running(process) ? 0 : -1;
	if (ends_by(process, &deadline))
		return 0;
	log_line(LOG_ERR, "the guest has not killed task %s within %d s", process->task->id,
		 KILL_MS / 1000);
	return vm_destroy(error);
}

int process_kill(struct process *process, uint32_t signal, bool is_for_all,
		 struct chaos_error *error)
{
	bool is_deadly = signal == SIGKILL || signal == SIGTERM;
	int is_due;

	if (signal > SIGNAL_MAX)
		return error_invalid(error, "there is no signal %u", signal);
	if (is_deadly && claim_unstarted(process)) {
		end(process, 128 + signal);
		return 0;
	}
	is_due = note_signal(process, signal, error);
	if (is_due <= 0)
		return is_due;
	if (process->is_in_guest)
		return send_signal(process, signal, is_for_all, error);
	if (!is_deadly)
		return 0;
	volumes_flush();
	return vm_destroy(error);
}

void process_resize(struct process *process, uint16_t rows, uint16_t columns)
{
	pthread_mutex_lock(&tasks_lock);
	process->rows = rows;
	process->columns = columns;
	pthread_mutex_unlock(&tasks_lock);
	pass_size(process);
}

void process_wait(struct process *process)
{
	guard(&tasks_lock);
	while (process->state != PROCESS_STOPPED)
		pthread_cond_wait(&tasks_changed, &tasks_lock);
}

void process_clear(struct process *process)
{
	const struct timespec deadline = time_after(OUTPUT_MS);

	for (int i = 0; i < 3; i++)
		link_close(CHANNEL(process->number, i), i ? &deadline : NULL);
	streams_finish_logger(&process->streams);
	if (process->is_in_guest)
		json_object_put(guest_ask("remove", process->number, NULL, KILL_MS, NULL));
}
