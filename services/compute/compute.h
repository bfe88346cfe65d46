/* SPDX-License-Identifier: BSD-2-Clause */
/* chaos-compute's parts. The HTTP server hands orders to the runner, which runs each in a VM. */
#ifndef COMPUTE_H
#define COMPUTE_H

#include "options.h"
#include "outcome.h"
#include "workers.h"

/* instance.c */
#define INSTANCE_NAME_SIZE (sizeof(PROGRAM "@") + INSTANCE_MAX)

struct instance {
	const struct options *options;
	struct chaos_host *host;
	char name[INSTANCE_NAME_SIZE];
	char folder[INSTANCE_NAME_SIZE + 8];
	char kernel[INSTANCE_NAME_SIZE + 24];
	int lock;
};

/* Clear up after a killed predecessor, and fill the pool. Close it even after a failure. */
int instance_open(struct instance *instance, const struct options *options);
int instance_close(struct instance *instance);

/* The config of the guest in one slot, from 0. It has `word` on its command line. */
struct chaos_config *instance_config(const struct instance *instance, uint32_t slot,
				     const char *word, struct chaos_error *error);

/* A failure is reported. One that is already gone is none. */
int instance_destroy_guest(const struct chaos_guest *guest);
/* Destroy the guest that has this config's name, if there is one. */
void instance_evict(const struct instance *instance, const struct chaos_config *config);

/* vm.c */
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

/* runner.c */
struct runner {
	const struct instance *instance;
	struct workers workers;
	atomic_uint unanswered; /* waiting or running */
	atomic_uint slots; /* that threads have taken */
};

struct order {
	struct job job;
	struct runner *runner;
	struct task task;
	int client; /* its socket. The order is dropped if that hangs up */
	/* Called once, on any thread. It takes over the JSON, which is NULL if memory ran out. */
	void (*answer)(struct order *order, unsigned int http_status, char *json);
};

/* This also runs one program, to see that the image works. -1 once it has said why not. */
int runner_start(struct runner *runner, const struct instance *instance);

/* From one thread. The order must last until it is answered, which with a full queue is at once. */
void runner_submit(struct runner *runner, struct order *order);

/* Answer every order, now and from now on, and return when no VM is left. */
void runner_stop(struct runner *runner);

/* http.c */
struct http {
	const struct options *options;
	struct runner *runner;
	struct MHD_Daemon *daemon;
	atomic_uint submitted; /* and not yet sent their reply */
	atomic_bool closing;
};

/* Returns the listening socket, or -1 once it has said why not. */
int http_listen(const struct options *options);

/* This takes over the socket. */
int http_start(struct http *http, int listener, const struct options *options,
	       struct runner *runner);

/* After runner_stop(). Its last answers get a moment to leave. */
void http_stop(struct http *http);

#endif
