/* SPDX-License-Identifier: BSD-2-Clause */
/* The table of tasks, and the lives of their processes. */
#ifndef SHIM_TASK_H
#define SHIM_TASK_H

#include "streams.h"
#include "vm.h"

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
	struct vm vm;
	int processes;
	enum process_state state; /* that of its first process */
	bool is_paused;
};

struct process {
	struct process *next;
	int users; /* the table, each call, and the thread that waits for it */
	struct task *task;
	char *id; /* empty for a task's first */
	struct command command;
	struct streams streams;
	bool has_terminal;

	enum process_state state;
	struct chaos_process *handle; /* once it has started */
	uint64_t signals; /* a bit for each that it has been sent */
	uint32_t status;
	uint64_t ended_ns;
};

/* It guards the table and all that changes in it. No call below is made with it held. */
extern pthread_mutex_t tasks_lock;
extern pthread_cond_t tasks_changed;

/* task.c */
int task_create(const Containerd__Task__V2__CreateTaskRequest *request, struct chaos_error *error);
int task_add_exec(const Containerd__Task__V2__ExecProcessRequest *request,
		  struct chaos_error *error);
int task_pause(struct task *task, bool is_paused, struct chaos_error *error);
/* Let go of it with process_release(). */
struct process *process_find(const char *task, const char *id, struct chaos_error *error);
void process_release(struct process *process);
DEFINE_CLEANUP(release_process_at, struct process, process_release)
#define cleanup_process cleanup(release_process_at)
/* A task goes with its first process. */
int process_delete(struct process *process, struct chaos_error *error);
/* If the table is empty, close it for good. Returns whether that is so. */
bool tasks_close(void);
void tasks_await_close(void);

/* process.c */
int process_launch(struct process *process, struct chaos_error *error);
int process_kill(struct process *process, uint32_t signal, struct chaos_error *error);
void process_resize(struct process *process, uint16_t rows, uint16_t columns);
/* If it has not been started, end it as if it were killed. */
void process_cancel(struct process *process);
void process_wait(struct process *process);

#endif
