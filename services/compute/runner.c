// SPDX-License-Identifier: BSD-2-Clause
/* The programs that wait for a VM, and a thread for each VM that may run. */
#include <microhttpd.h>
#include <poll.h>

#include "compute.h"

/* How often a running program looks for a reason to give up. */
#define CHECK_MS 100
#define TRIAL_MS 30000

struct refusal {
	unsigned int status;
	const char *message;
};

static const struct refusal stopping = { MHD_HTTP_SERVICE_UNAVAILABLE, "the service is stopping" };
static const struct refusal full = { MHD_HTTP_SERVICE_UNAVAILABLE, "the queue is full" };
static const struct refusal hung_up = { MHD_HTTP_BAD_REQUEST,
					"the client closed its side of the connection" };

static void answer(struct order *order, unsigned int status, char *json)
{
	order->runner->unanswered--;
	order->answer(order, status, json);
}

static void refuse(struct order *order, const struct refusal *refusal)
{
	answer(order, refusal->status, error_json(refusal->message));
}

static bool is_abandoned(struct job *job, void *context UNUSED)
{
	struct pollfd client = { .fd = JOB_OWNER(job, struct order)->client, .events = POLLRDHUP };

	return poll(&client, 1, 0) > 0;
}

static const struct refusal *reason_to_drop(struct order *order)
{
	if (order->runner->workers.is_stopping)
		return &stopping;
	return is_abandoned(&order->job, NULL) ? &hung_up : NULL;
}

/* There are as many slots as threads, and no thread ends before the service does. */
static uint32_t own_slot(struct runner *runner)
{
	static _Thread_local uint32_t number;

	if (!number)
		number = ++runner->slots;
	return number - 1;
}

static void serve(struct job *job)
{
	struct order *order = JOB_OWNER(job, struct order);
	const struct refusal *refusal = reason_to_drop(order);
	struct runner *runner = order->runner;
	struct outcome outcome = { 0 };
	struct chaos_error error;
	struct vm vm = { 0 };
	int state = refusal ?
			    0 :
			    vm_start(&vm, runner->instance, own_slot(runner), &order->task, &error);

	while (!state && !refusal) {
		state = vm_wait(&vm, CHECK_MS, &error);
		refusal = state ? NULL : reason_to_drop(order);
	}
	if (state > 0)
		state = vm_collect(&vm, &outcome, &error);
	/* A VM that has ended can go after the answer. */
	if (!vm.has_ended)
		vm_destroy(&vm);
	if (refusal) {
		refuse(order, refusal);
	} else if (state) {
		report("%s", error.message);
		answer(order,
		       error.code == CHAOS_ERROR_NO_MEMORY ? MHD_HTTP_SERVICE_UNAVAILABLE :
							     MHD_HTTP_INTERNAL_SERVER_ERROR,
		       error_json(error.message));
	} else {
		answer(order, MHD_HTTP_OK, outcome_json(&outcome));
	}
	free(outcome.output);
	vm_destroy(&vm);
}

void runner_submit(struct runner *runner, struct order *order)
{
	const struct options *options = runner->instance->options;
	uint32_t most = options->vms + options->queue;
	struct job *abandoned = NULL;

	if (runner->unanswered >= most)
		abandoned = workers_take(&runner->workers, is_abandoned, NULL);
	if (abandoned)
		refuse(JOB_OWNER(abandoned, struct order), &hung_up);
	order->runner = runner;
	if (++runner->unanswered > most || workers_submit(&runner->workers, &order->job))
		refuse(order, runner->workers.is_stopping ? &stopping : &full);
}

static int try_image(const struct instance *instance)
{
	const struct task task = { "pass", strlen("pass"), TRIAL_MS, 0 };
	struct outcome outcome = { 0 };
	struct chaos_error error;
	struct vm vm = { 0 };
	int state = vm_start(&vm, instance, 0, &task, &error);

	while (!state)
		state = vm_wait(&vm, TRIAL_MS, &error);
	if (state > 0)
		state = vm_collect(&vm, &outcome, &error);
	vm_destroy(&vm);
	free(outcome.output);
	if (state)
		return report("%s", error.message);
	if (outcome.exit_status)
		return report(
			"\"%s\" did not run a trial program: is it this release's minipython?",
			instance->options->image);
	return 0;
}

int runner_start(struct runner *runner, const struct instance *instance)
{
	uint32_t vms = instance->options->vms;

	*runner =
		(struct runner){ instance, .workers = { .run = serve, .least = vms, .most = vms } };
	if (try_image(instance))
		return -1;
	if (workers_start(&runner->workers, NULL))
		return report("cannot start a thread for each VM: %m");
	return 0;
}

void runner_stop(struct runner *runner)
{
	workers_stop(&runner->workers, NEVER);
}
