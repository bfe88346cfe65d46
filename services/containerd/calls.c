// SPDX-License-Identifier: BSD-2-Clause
#include "calls.h"

#include <stdatomic.h>

#define REPLY_MAX 65536

struct pending {
	struct pending *next;
	int64_t serial;
	pthread_cond_t answered;
	struct json_object *reply;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct pending *pendings;
static bool is_lost, is_broken;

/* The caller of one that comes late has given up. */
static void take(struct json_object *reply)
{
	struct pending *call;

	guard(&lock);
	for (call = pendings; call; call = call->next)
		if (call->serial == number_at(reply, "call") && !call->reply)
			break;
	if (!call) {
		json_object_put(reply);
		return;
	}
	call->reply = reply;
	pthread_cond_signal(&call->answered);
}

static void lose(bool was_broken)
{
	guard(&lock);
	is_lost = true;
	is_broken = was_broken;
	for (struct pending *call = pendings; call; call = call->next)
		pthread_cond_signal(&call->answered);
}

void calls_start(int conduit)
{
	static const struct link_end end = { REPLY_MAX, take, lose };

	link_start(conduit, &end);
}

uint32_t calls_next_number(void)
{
	static atomic_uint last;

	return ++last;
}

static void enlist(struct pending *call)
{
	guard(&lock);
	call->next = pendings;
	pendings = call;
}

/* Returns false if the time is up. */
static bool await_reply(struct pending *call, int timeout_ms)
{
	const struct timespec deadline = time_after(timeout_ms);
	struct pending **place = &pendings;
	int late = 0;

	guard(&lock);
	while (!call->reply && !is_lost && !late)
		late = timeout_ms < 0 ? pthread_cond_wait(&call->answered, &lock) :
					pthread_cond_clockwait(&call->answered, &lock,
							       CLOCK_MONOTONIC, &deadline);
	while (*place != call)
		place = &(*place)->next;
	*place = call->next;
	return !late;
}

struct json_object *guest_ask(const char *verb, uint32_t number, struct json_object *request,
			      int timeout_ms, struct chaos_error *error)
{
	struct pending call = { NULL, calls_next_number(), PTHREAD_COND_INITIALIZER, NULL };
	cleanup_json struct json_object *message = request ?: need(json_object_new_object());
	int cause;

	object_set(message, (struct member)NUMBER("call", call.serial));
	object_set(message, (struct member)TEXT("do", verb));
	object_set(message, (struct member)NUMBER("number", number));
	enlist(&call);
	cause = link_send(message) ? errno : 0;
	cause = await_reply(&call, cause ? 0 : timeout_ms) ? cause : cause ?: ETIMEDOUT;
	if (call.reply && !json_object_object_get(call.reply, "error"))
		return call.reply;
	if (call.reply)
		error_invalid(error, "%s", text_at(call.reply, "error"));
	else if (cause == EMSGSIZE)
		error_invalid(error, "more than %llu MiB would wait for the guest",
			      LINK_MESSAGE_MAX / MIB);
	else if (cause == ETIMEDOUT)
		error_set(error, CHAOS_ERROR_TIMEOUT, "the guest did not answer within %d s",
			  timeout_ms / 1000);
	else
		error_set(error, CHAOS_ERROR_ENDED, "the guest has %s",
			  calls_were_broken() ? "broken its protocol" : "ended");
	json_object_put(call.reply);
	return NULL;
}

int guest_tell(const char *verb, uint32_t number, struct json_object *request,
	       struct chaos_error *error)
{
	cleanup_json struct json_object *reply = guest_ask(verb, number, request, CALL_MS, error);

	return reply ? 0 : -1;
}

void calls_await_loss(void)
{
	for (bool is_answered = true; is_answered;) {
		struct pending call = { .answered = PTHREAD_COND_INITIALIZER };

		enlist(&call);
		await_reply(&call, CALL_FOR_GOOD);
		is_answered = call.reply;
		json_object_put(call.reply);
	}
}

bool calls_were_broken(void)
{
	guard(&lock);
	return is_broken;
}
