// SPDX-License-Identifier: BSD-2-Clause
/* A process from its start to its end. While it runs, a thread moves its streams. */
#include <signal.h>

#include "events.h"
#include "task.h"
#include "ttrpc.h"

#define STATUS_NOT_STARTED 128
#define STATUS_UNKNOWN 255
#define LOOK_MS 1000
#define SIGNAL_MAX 64
#define BIT(signal) (1ULL << ((signal) - 1))

static bool is_first(const struct process *process)
{
	return !*process->id;
}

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
	task.pid = exec.pid = getpid();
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
	event.pid = getpid();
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

/* Whoever learns of the end finds all of the output written. */
static void end(struct process *process, uint32_t status)
{
	pthread_mutex_lock(&tasks_lock);
	set_state(process, PROCESS_ENDING);
	pthread_mutex_unlock(&tasks_lock);
	streams_close_output(&process->streams);
	if (is_first(process))
		vm_forget(&process->task->vm);

	guard(&tasks_lock);
	process->status = status;
	process->ended_ns = realtime_ns();
	publish_exit(process);
	set_state(process, PROCESS_STOPPED);
}

static uint64_t signals_of(const struct process *process)
{
	guard(&tasks_lock);
	return process->signals;
}

/* The status comes after the output, so output that nobody reads would hide the end. */
static void keep_moving(struct process *process)
{
	uint64_t signals = signals_of(process);
	bool is_over;

	if (!streams_are_blocked(&process->streams))
		return;
	is_over = (signals & BIT(SIGKILL)) || vm_has_ended(&process->task->vm);
	if (is_over || (signals & ~(BIT(SIGWINCH) | BIT(SIGURG))))
		streams_unblock(&process->streams, is_over);
}

static uint32_t await_status(struct process *process)
{
	const struct task *task = process->task;
	struct chaos_error error;
	struct chaos_exit exit;

	while (chaos_process_wait(process->handle, LOOK_MS, &exit, &error)) {
		if (error.code == CHAOS_ERROR_TIMEOUT) {
			keep_moving(process);
			continue;
		}
		log_line(LOG_ERR, "%s", error.message);
		if (is_first(process) && vm_destroy(&task->vm, &error))
			log_line(LOG_ERR, "%s", error.message);
		return STATUS_UNKNOWN;
	}
	if (exit.cause == CHAOS_EXIT_OUT_OF_MEMORY)
		publish_oom(task);
	if (exit.cause == CHAOS_EXIT_KILLED && is_first(process) &&
	    !(signals_of(process) & BIT(SIGKILL)))
		log_line(LOG_ERR, "the guest of task %s has crashed or was destroyed", task->id);
	return exit.status;
}

static void *watch(void *context)
{
	cleanup_process struct process *process = context;

	end(process, await_status(process));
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

/* Returns the signals that have come meanwhile, which it has passed on. */
static uint64_t let_run(struct process *process, struct chaos_process *handle)
{
	guard(&tasks_lock);
	process->handle = handle;
	process->users++;
	set_state(process, PROCESS_RUNNING);
	if (process->command.rows || process->command.columns)
		chaos_process_resize(handle, process->command.rows, process->command.columns);
	for (int signal = 1; signal <= SIGNAL_MAX; signal++)
		if (process->signals & BIT(signal))
			chaos_process_signal(handle, signal);
	publish_start(process);
	thread_detach(watch, process);
	return process->signals;
}

int process_launch(struct process *process, struct chaos_error *error)
{
	struct vm *vm = &process->task->vm;
	struct chaos_process *handle;

	if (begin(process, error))
		return -1;
	handle = is_first(process) ? vm_run(vm, &process->command, process->streams.fds, error) :
				     vm_exec(vm, &process->command, process->has_terminal,
					     process->streams.fds, error);
	if (!handle) {
		end(process, STATUS_NOT_STARTED);
		/* containerd would take "not found" for the task's. */
		error->code = CHAOS_ERROR_SYSTEM;
		return -1;
	}
	if ((let_run(process, handle) & BIT(SIGKILL)) && is_first(process))
		return vm_destroy(vm, error);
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

static int send_signal(struct process *process, uint32_t signal, struct chaos_error *error)
{
	guard(&tasks_lock);
	if (process->state >= PROCESS_ENDING)
		return error_set(error, CHAOS_ERROR_NOT_FOUND, "process already finished");
	if (!signal)
		return 0;
	process->signals |= BIT(signal);
	if (process->handle)
		chaos_process_signal(process->handle, signal);
	return 0;
}

/* A task's SIGKILL is not left to its guest. */
int process_kill(struct process *process, uint32_t signal, struct chaos_error *error)
{
	if (signal > SIGNAL_MAX)
		return error_invalid(error, "there is no signal %u", signal);
	if ((signal == SIGKILL || signal == SIGTERM) && claim_unstarted(process)) {
		end(process, 128 + signal);
		return 0;
	}
	if (send_signal(process, signal, error))
		return -1;
	return signal == SIGKILL && is_first(process) ? vm_destroy(&process->task->vm, error) : 0;
}

void process_resize(struct process *process, uint16_t rows, uint16_t columns)
{
	guard(&tasks_lock);
	process->command.rows = rows;
	process->command.columns = columns;
	if (process->handle)
		chaos_process_resize(process->handle, rows, columns);
}

void process_wait(struct process *process)
{
	guard(&tasks_lock);
	while (process->state != PROCESS_STOPPED)
		pthread_cond_wait(&tasks_changed, &tasks_lock);
}
