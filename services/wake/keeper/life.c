// SPDX-License-Identifier: BSD-2-Clause
/* One life of a service: start its guest, hand its traffic over, and take that back at its end. */
#include <sys/param.h>

#include "keeper.h"

/* With its traffic diverted, a guest has this long to answer what it has already got. */
#define DROWSE_MS 100
#define LOOKS_PER_IDLE 4
#define RETRY_MS 1000

struct life {
	struct service *service;
	struct keeper *keeper;
	struct chaos_guest *guest;
	struct vif vif;
	uint64_t frames; /* from the guest, at the last look */
	int64_t active_ms;
};

static void hold_calls(const struct service *service, bool hold)
{
	for (struct chaos_standin *const *standin = service->standins; *standin; standin++)
		chaos_standin_hold(*standin, hold);
}

/* What is held goes first, and only then does the bridge send the rest. */
static void hand_over(struct life *life)
{
	struct service *service = life->service;

	pthread_mutex_lock(&life->keeper->lock);
	service->phase = PHASE_UP;
	service->vif = life->vif.index;
	service->is_wanted = false;
	demand_answer_queries(service, true);
	held_deliver(service);
	pthread_mutex_unlock(&life->keeper->lock);
	if (service->entry->tap)
		life->keeper->board->is_up[service - life->keeper->services] =
			steering_of(service->entry->tap)->restore(service->entry, life->vif.index);
	hold_calls(service, false);
	life->active_ms = monotonic_ms();
}

static int take_back(struct life *life)
{
	hold_calls(life->service, true);

	guard(&life->keeper->lock);
	return moved_steer(life->service);
}

/* Needs the lock. */
static void set_away(struct service *service)
{
	service->phase = PHASE_AWAY;
	service->vif = 0;
}

/* Needs the lock, and returns with it at the deadline or when there is news. */
static void await_news(struct service *service, int64_t deadline_ms)
{
	while (!service->keeper->is_stopping && !service->is_wanted && !service->may_have_changed &&
	       monotonic_ms() < deadline_ms)
		wait_until(&service->changed, &service->keeper->lock, deadline_ms);
}

/* What a guest receives does not count, as most of that is others' broadcasts. */
static int64_t idle_ms(struct life *life)
{
	uint64_t frames = life->vif.index ? vif_frames_from_guest(&life->vif) : 0;
	int64_t idle;

	if (frames != life->frames)
		life->active_ms = monotonic_ms();
	life->frames = frames;
	idle = monotonic_ms() - life->active_ms;
	for (struct chaos_standin **standin = life->service->standins; *standin; standin++)
		idle = MIN(idle, chaos_standin_idle_ms(*standin));
	return idle;
}

/* Returns how it went to sleep, or -1. Whatever arrives meanwhile is either answered or held. */
static int drowse(struct life *life)
{
	struct service *service = life->service;
	bool is_idle = !take_back(life);
	int action;

	WITH_LOCK(life->keeper, await_news(service, monotonic_ms() + DROWSE_MS));
	is_idle &= idle_ms(life) >= life->keeper->options->idle_s * 1000L;
	pthread_mutex_lock(&life->keeper->lock);
	is_idle &= !service->is_wanted && !service->may_have_changed && !life->keeper->is_stopping;
	if (is_idle)
		set_away(service);
	pthread_mutex_unlock(&life->keeper->lock);
	action = is_idle ? sleep_guest(service, life->guest) : -1;
	if (action < 0)
		hand_over(life);
	return action;
}

static bool is_same_run(const struct life *life)
{
	cleanup_guest struct chaos_guest *now =
		chaos_guest_find(life->keeper->host, life->service->entry->name, NULL);

	return now && chaos_guest_id(now) == chaos_guest_id(life->guest) && !guest_has_ended(now);
}

/* Returns whether a guest is left, running or paused. */
static bool watch(struct life *life)
{
	struct service *service = life->service;
	struct keeper *keeper = life->keeper;
	int64_t limit_ms = keeper->options->idle_s * 1000L;

	for (;;) {
		bool is_stopping;
		int action;

		pthread_mutex_lock(&keeper->lock);
		await_news(service, monotonic_ms() + limit_ms / LOOKS_PER_IDLE);
		if (service->is_wanted)
			life->active_ms = monotonic_ms();
		is_stopping = keeper->is_stopping;
		service->is_wanted = false;
		service->may_have_changed = false;
		pthread_mutex_unlock(&keeper->lock);

		if (is_stopping)
			return true;
		/* Also with no event, as without chaosd a guest's end makes none. */
		if (!is_same_run(life)) {
			take_back(life);
			WITH_LOCK(keeper, service->may_have_changed = true);
			return false;
		}
		action = idle_ms(life) >= limit_ms ? drowse(life) : -1;
		if (action >= 0) {
			keeper->board->counters[COUNT_SLEEPS]++;
			return action == SLEEP_PAUSE;
		}
	}
}

/* This takes `found`, which may be NULL. */
static bool bring_up(struct life *life, struct chaos_guest *found)
{
	struct service *service = life->service;
	bool is_booting;

	WITH_LOCK(life->keeper, service->phase = PHASE_STARTING);
	life->guest = guest_start(service, found, &is_booting);
	if (!life->guest)
		return false;
	if (service->entry->tap)
		life->vif = vif_find(service->entry, life->guest);
	pthread_mutex_lock(&life->keeper->lock);
	demand_count_guest(service, true);
	service->phase = is_booting ? PHASE_BOOTING : PHASE_RESUMING;
	service->vif = life->vif.index;
	demand_answer_queries(service, true);
	held_deliver(service);
	pthread_mutex_unlock(&life->keeper->lock);

	/* A caller waits for the guest to accept, so it need not wait for more. */
	hold_calls(service, false);
	if (!readiness_await(service, life->guest, &life->vif, is_booting))
		return false;
	hand_over(life);
	return true;
}

/* Demand that came too late for this life starts the next. */
static void finish(struct service *service, bool has_guest, bool has_failed)
{
	struct keeper *keeper = service->keeper;

	guard(&keeper->lock);
	set_away(service);
	demand_count_guest(service, has_guest);
	service->has_thread = false;
	if (has_failed) {
		keeper->board->counters[COUNT_FAILURES]++;
		service->not_before_ms = monotonic_ms() + RETRY_MS;
		demand_refuse(service);
	}
	if (!keeper->is_stopping &&
	    (service->is_wanted || service->held_count || service->is_asked))
		demand_guest(service);
	if (!keeper->is_stopping && service->may_have_changed)
		demand_look(service);
}

void life_run(struct job *job)
{
	struct service *service = JOB_OWNER(job, struct service);
	struct life life = { .service = service, .keeper = service->keeper };
	bool is_admitted, is_running, has_guest = false, has_failed = false;
	struct chaos_guest *found;

	pthread_mutex_lock(&life.keeper->lock);
	is_admitted = service->is_admitted;
	service->is_admitted = false;
	service->may_have_changed = false;
	pthread_mutex_unlock(&life.keeper->lock);

	found = chaos_guest_find(life.keeper->host, service->entry->name, NULL);
	is_running =
		found && chaos_guest_state(found) != CHAOS_STATE_PAUSED && !guest_has_ended(found);
	if (!is_admitted && !is_running) {
		has_guest = found;
		chaos_guest_free(found);
	} else if (bring_up(&life, found)) {
		life.keeper->board->counters[COUNT_STARTS] += !is_running;
		has_guest = watch(&life);
	} else {
		hold_calls(service, true);
		has_failed = true;
	}
	chaos_guest_free(life.guest);
	finish(service, has_guest, has_failed);
}
