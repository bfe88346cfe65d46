// SPDX-License-Identifier: BSD-2-Clause
/* DNS queries, and those among them that wait for a guest to start. */
#include "front.h"

#define WAITING_MAX 1024
#define PATIENCE_MS 5000

static struct waiter {
	uint32_t service;
	int64_t deadline;
	struct asker asker;
	struct dns_message query, reply;
} waiting[WAITING_MAX];
static size_t waiting_count;

static void send_reply(struct front *front, const struct asker *asker,
		       const struct dns_message *reply)
{
	if (asker->client)
		tcp_reply(asker, reply);
	else
		udp_reply(front, asker, reply);
}

static void send_failure(struct front *front, const struct asker *asker,
			 const struct dns_message *query)
{
	struct dns_message reply;

	if (zone_answer(front->zone, query, &reply, NULL))
		send_reply(front, asker, &reply);
}

bool queries_take(struct front *front, const struct asker *asker, const struct dns_message *query)
{
	struct note note = { .kind = NOTE_QUERY };
	const struct listing *wanted;
	struct dns_message reply;

	if (!zone_answer(front->zone, query, &reply, &wanted)) {
		front->board->counters[COUNT_BAD_QUERIES]++;
		return false;
	}
	front->board->counters[COUNT_QUERIES]++;
	if (!wanted) {
		send_reply(front, asker, &reply);
		return true;
	}
	note.service = wanted - front->catalog->entries;
	if (waiting_count == WAITING_MAX ||
	    send(front->keeper, &note, sizeof(note), MSG_DONTWAIT) < 0)
		send_failure(front, asker, query);
	else
		waiting[waiting_count++] =
			(struct waiter){ note.service, monotonic_ms() + PATIENCE_MS, *asker, *query,
					 reply };
	timer_start(front->expiry, EXPIRY_MS);
	return true;
}

static void finish(struct front *front, struct waiter *waiter, bool has_started)
{
	if (has_started)
		send_reply(front, &waiter->asker, &waiter->reply);
	else
		send_failure(front, &waiter->asker, &waiter->query);
	*waiter = waiting[--waiting_count];
}

void queries_settle(struct front *front, const struct verdict *verdict)
{
	for (size_t i = waiting_count; i--;)
		if (waiting[i].service == verdict->service)
			finish(front, &waiting[i], verdict->has_started);
}

bool queries_expire(struct front *front)
{
	int64_t now = waiting_count ? monotonic_ms() : 0;

	for (size_t i = waiting_count; i--;)
		if (waiting[i].deadline <= now)
			finish(front, &waiting[i], false);
	return waiting_count;
}
