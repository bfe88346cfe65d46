// SPDX-License-Identifier: BSD-2-Clause
/* The handle on a command, whether it is a container's own or one more. */
#include "api/process.h"

#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "guest/exit.h"
#include "guest/reap.h"
#include "store/conduit.h"

#define ANSWER_MS 60000
/* A new volume is first filled from the image. */
#define START_MS 600000
/* A guest's conduits go a moment before Xen is seen to have destroyed it. */
#define END_MS 2000

struct chaos_process *process_new(const int streams[3], struct chaos_error *error)
{
	cleanup_process struct chaos_process *process = allocate(sizeof(*process), error);

	if (process)
		process->owner = getpid();
	return process && !relay_open(&process->relay, streams, error) ? take_pointer(process) :
									 NULL;
}

void chaos_process_free(struct chaos_process *process)
{
	/* A forked process that frees its copy does not end its parent's guest. */
	if (process && process->abandon && !process->is_finished && process->owner == getpid())
		process->abandon(process);
	if (process)
		relay_close(&process->relay);
	free(process);
}

static void add_window(struct output *records, const int streams[3])
{
	struct winsize size;

	for (int i = 0; i < 3; i++) {
		if (ioctl(streams[i], TIOCGWINSZ, &size))
			continue;
		records_add(records, "window",
			    formatted("%u", (uint32_t)size.ws_row << 16 | size.ws_col));
		return;
	}
}

static int call(const struct chaos_guest *guest, const char *name, struct chaos_error *error)
{
	cleanup_close int link =
		conduit_connect(guest->host->noxs, name, chaos_guest_id(guest), ANSWER_MS);
	int cause = errno;
	struct domain_info info;

	/* Its id may have come to be another's. */
	if (link >= 0 && domain_find_alive(guest->host, &guest->status.facts, &info) > 0)
		return take_fd(&link);
	if (link >= 0 || cause == ENODEV || cause == ECONNREFUSED)
		return error_set(error, CHAOS_ERROR_ENDED, "the guest has ended");
	if (cause == ETIMEDOUT)
		return error_set(
			error, CHAOS_ERROR_TIMEOUT,
			"its agent did not answer within %d s (it runs at most %d commands)",
			ANSWER_MS / 1000, NOXS_CONDUIT_SLOTS);
	if (cause == ENOBUFS)
		return error_set(error, CHAOS_ERROR_NO_MEMORY,
				 "the host has no room for another conduit");
	errno = cause;
	return error_errno(error, "cannot call its agent");
}

static enum chaos_error_code code_of(uint32_t status)
{
	return status == 127 ? CHAOS_ERROR_NO_COMMAND :
	       status == 126 ? CHAOS_ERROR_CANNOT_RUN :
			       CHAOS_ERROR_INVALID;
}

int process_start(struct chaos_process *process, const char *name, struct output *records,
		  bool has_terminal, struct chaos_error *error)
{
	struct relay *relay = &process->relay;
	int link;

	if (has_terminal)
		add_window(records, relay->streams);
	link = records_check(records, NOXS_FRAME_MAX, error) ?: call(&process->guest, name, error);
	if (link < 0)
		return -1;
	relay_begin(relay, link, records->text, records->length);
	if (relay_run(relay, monotonic_ms() + START_MS, error))
		return -1;
	if (relay->state == RELAY_REFUSED)
		return error_set(error, code_of(relay->value), "%s", relay->why);
	if (relay->state == RELAY_CUT)
		return error_set(error, CHAOS_ERROR_ENDED,
				 "the guest ended before the command began");
	return 0;
}

/* Without chaosd, whoever waits must see to the guest's time limit. */
static int relay_in_time(struct chaos_process *process, int64_t deadline_ms,
			 struct chaos_error *error)
{
	const struct record_facts *facts = &process->guest.status.facts;
	int64_t limit_ms = exit_deadline_ms(facts);
	struct chaos_error failure;

	if (limit_ms && limit_ms < deadline_ms) {
		if (!relay_run(&process->relay, limit_ms, &failure))
			return 0;
		if (failure.code != CHAOS_ERROR_TIMEOUT)
			return error_set(error, failure.code, "%s", failure.message);
		reap_key(process->guest.host, FOLDER_DOMAINS, facts->token, NULL);
	}
	return relay_run(&process->relay, deadline_ms, error);
}

/* One more command ends with its guest, as by SIGKILL. */
static int explain_cut(struct chaos_process *process, struct chaos_error *error)
{
	struct chaos_exit exit;

	if (chaos_guest_wait_exit(&process->guest, END_MS, &exit, NULL))
		return error_set(error, CHAOS_ERROR_ENDED, "the guest's agent has hung up");
	if (!exit.cause && process->guest.status.facts.is_container)
		return error_set(
			error, CHAOS_ERROR_ENDED,
			"the guest has been saved or has migrated, and its command with it");
	if (process->finish || exit.cause == CHAOS_EXIT_TIMED_OUT)
		process->exit = exit;
	else
		process->exit = (struct chaos_exit){ CHAOS_EXIT_KILLED, EXIT_KILLED };
	return 0;
}

static int finish(struct chaos_process *process, struct chaos_error *error)
{
	uint32_t value = process->relay.value;

	if (process->relay.state == RELAY_CUT)
		return explain_cut(process, error);
	process->exit = (struct chaos_exit){ value & NOXS_EXIT_OOM ? CHAOS_EXIT_OUT_OF_MEMORY :
								     CHAOS_EXIT_ITSELF,
					     (int)(value & UINT8_MAX) };
	return process->finish ? process->finish(process, error) : 0;
}

static int give_up(struct chaos_process *process, const struct chaos_error *failure,
		   struct chaos_error *error)
{
	if (failure->code != CHAOS_ERROR_TIMEOUT && process->abandon)
		process->abandon(process);
	error_set(error, failure->code, "%s", failure->message);
	return guest_blame(&process->guest, true, error);
}

int chaos_process_wait(struct chaos_process *process, int timeout_ms, struct chaos_exit *exit,
		       struct chaos_error *error)
{
	int64_t deadline_ms = timeout_ms < 0 ? INT64_MAX : monotonic_ms() + timeout_ms;

	if (!process->is_finished && process->relay.link < 0)
		return chaos_guest_wait_exit(&process->guest, timeout_ms, exit, error);
	if (!process->is_finished) {
		struct chaos_error failure;

		if ((process->relay.state == RELAY_RUNNING &&
		     relay_in_time(process, deadline_ms, &failure)) ||
		    finish(process, &failure))
			return give_up(process, &failure, error);
		process->is_finished = true;
		close_fd(&process->relay.link);
	}
	*exit = process->exit;
	return 0;
}

void chaos_process_signal(struct chaos_process *process, int number)
{
	relay_signal(&process->relay, number);
}

void chaos_process_resize(struct chaos_process *process, uint16_t rows, uint16_t columns)
{
	relay_resize(&process->relay, rows, columns);
}

const struct chaos_guest *chaos_process_guest(const struct chaos_process *process)
{
	return &process->guest;
}
