/* SPDX-License-Identifier: BSD-2-Clause */
/* The table of tasks, and the lives of their processes. */
#ifndef SHIM_TASK_H
#define SHIM_TASK_H

#include "root.h"
#include "streams.h"
#include "vm.h"
#include "volumes.h"

enum process_state {
	PROCESS_CREATED,
	PROCESS_STARTING,
	PROCESS_RUNNING,
	PROCESS_ENDING, /* its streams are being closed */
	PROCESS_STOPPED,
};

/* It lasts as long as one of its processes does. */
struct task {
	char *id, *bundle;
	struct spec spec;
	struct root root;
	struct stand_in stand_in;
	struct own_mounts mounts;
	uint32_t number; /* that of its first process */
	int processes;
	enum process_state state; /* that of its first process */
	bool is_paused;
};

struct process {
	struct process *next;
	int users; /* the table, each call, and the thread that waits for it */
	struct task *task;
	char *id; /* empty for a task's first */
	uint32_t number; /* by which the guest knows it */
	struct json_object *spec; /* of an exec */
	struct streams streams;
	bool has_terminal;

	enum process_state state;
	bool is_in_guest;
	uint64_t signals; /* a bit for each that has come while it was starting */
	uint16_t rows, columns;
	uint32_t status;
	uint64_t ended_ns;
};

/* It guards the table and all that changes in it. No call below is made with it held. */
extern pthread_mutex_t tasks_lock;
extern pthread_cond_t tasks_changed;

/* task.c */
int task_create(const Containerd__Task__V2__CreateTaskRequest *request, pid_t *pid,
		struct chaos_error *error);
int task_add_exec(const Containerd__Task__V2__ExecProcessRequest *request,
		  struct chaos_error *error);
int task_pause(struct task *task, bool is_paused, struct chaos_error *error);
/* Let go of it with process_release(). */
struct process *process_find(const char *task, const char *id, struct chaos_error *error);
/* The number of the running task that has this PID, and whether it is the sandbox. 0 for none. */
uint32_t task_number_of(pid_t pid, bool *is_sandbox);
void process_release(struct process *process);
DEFINE_CLEANUP(release_process_at, struct process, process_release)
#define cleanup_process cleanup(release_process_at)
/* A task goes with its first process. */
int process_delete(struct process *process, struct chaos_error *error);
/* If the table is empty, close it for good. Returns whether that is so. */
bool tasks_close(void);
void tasks_await_close(void);

/* launch.c: have the guest start it, and if need be start the guest. */
int launch_in_guest(struct process *process, struct chaos_error *error);

/* process.c */
int process_launch(struct process *process, struct chaos_error *error);
int process_kill(struct process *process, uint32_t signal, bool is_for_all,
		 struct chaos_error *error);
void process_resize(struct process *process, uint16_t rows, uint16_t columns);
/* If it has not been started, end it as if it were killed. */
void process_cancel(struct process *process);
void process_wait(struct process *process);
/* Once it has ended: finish its output, and have the guest forget it. */
void process_clear(struct process *process);
bool process_is_running(const struct process *process);

static inline bool is_first(const struct process *process)
{
	return !*process->id;
}

/* Whether the guest starts and ends with it. */
static inline bool owns_guest(const struct process *process)
{
	return is_first(process) && process->task->spec.role != ROLE_MEMBER;
}

/* hooks.c. `status` is the task's, as OCI calls it. The second only logs a failure. */
int hooks_run(const struct task *task, const char *kind, const char *status,
	      struct chaos_error *error);
void hooks_notify(const struct task *task, const char *kind, const char *status);

/* scope.c: for a pod under systemd's cgroups. */
int scope_start(const struct task *task, struct chaos_error *error);

/* stats.c. Free the value's data. */
int stats_read(const struct process *first, Google__Protobuf__Any *any, struct chaos_error *error);

#endif
