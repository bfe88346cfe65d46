// SPDX-License-Identifier: BSD-2-Clause
/* What a frame, a query or a call does to a service, within the limits on starting guests. */
#include <sys/param.h>

#include "keeper.h"

#define US_PER_S 1000000
#define COMPLAINT_GAP_MS 10000

void demand_count_guest(struct service *service, bool has_guest)
{
	service->keeper->guests += has_guest - service->has_guest;
	service->has_guest = has_guest;
}

void demand_answer_queries(struct service *service, bool has_started)
{
	const struct verdict verdict = { service - service->keeper->services, has_started };

	/* If this is lost, the front gives up on them in time. */
	if (service->is_asked)
		send(service->keeper->front, &verdict, sizeof(verdict), MSG_DONTWAIT);
	service->is_asked = false;
}

void demand_refuse(struct service *service)
{
	service->is_wanted = false;
	held_drop(service);
	demand_answer_queries(service, false);
	for (struct chaos_standin **standin = service->standins; *standin; standin++)
		chaos_standin_refuse(*standin);
}

static bool refuse(struct service *service, const char *cause)
{
	struct keeper *keeper = service->keeper;

	keeper->board->counters[COUNT_REFUSALS]++;
	if (cause && monotonic_ms() >= keeper->next_complaint_ms) {
		keeper->next_complaint_ms = monotonic_ms() + COMPLAINT_GAP_MS;
		log_line(LOG_WARNING, "%s: not started: %s", service->entry->name, cause);
	}
	demand_refuse(service);
	return false;
}

static bool admit(struct service *service)
{
	struct keeper *keeper = service->keeper;
	int64_t now = monotonic_ms();
	int64_t spent_until_us =
		MAX(keeper->spent_until_us, now * 1000) + US_PER_S / keeper->options->starts_per_s;

	if (service->has_moved) {
		/* Its address is still right. */
		demand_answer_queries(service, true);
		return refuse(service, NULL);
	}
	if (now < service->not_before_ms)
		return refuse(service, NULL);
	if (!service->has_guest && keeper->guests >= keeper->options->guests_max)
		return refuse(service, "there are as many guests as --guests allows");
	if (spent_until_us > now * 1000 + US_PER_S)
		return refuse(service, "guests are wanted faster than --rate allows");
	keeper->spent_until_us = spent_until_us;
	return true;
}

static bool start_thread(struct service *service)
{
	service->has_thread = !workers_submit(&service->keeper->workers, &service->job);
	return service->has_thread;
}

void demand_guest(struct service *service)
{
	service->is_wanted = true;
	if (service->has_thread) {
		pthread_cond_signal(&service->changed);
	} else if (admit(service)) {
		service->is_admitted = start_thread(service);
		if (service->is_admitted)
			demand_count_guest(service, true);
		else
			refuse(service, "no thread can be made");
	}
}

void demand_look(struct service *service)
{
	service->may_have_changed = true;
	if (service->has_thread)
		pthread_cond_signal(&service->changed);
	else if (!start_thread(service))
		report("%s: cannot make a thread", service->entry->name);
}

void demand_take_note(struct service *service, const struct note *note, const void *frame,
		      size_t size)
{
	if (note->kind == NOTE_QUERY) {
		service->is_asked = true;
		if (service->phase > PHASE_STARTING)
			demand_answer_queries(service, true);
	} else {
		held_offer(service, note, frame, size);
	}
	if (note->kind != NOTE_ASIDE)
		demand_guest(service);
}
