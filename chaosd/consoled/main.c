// SPDX-License-Identifier: BSD-2-Clause
/*
 * chaos-consoled: drains the guests' consoles while chaosd does not, as Linux spins on a full ring.
 *
 * It polls, and keeps no ring mapped and no channel bound. So there is nothing to hand over when
 * chaosd comes back, and it keeps no destroyed domain from going.
 */
#include <stdlib.h>
#include <sys/param.h>

#include "internal.h"
#include "service.h"

#define STANDBY_MS 200
#define ROUND_MS 50
#define BUSY_ROUND_MS 1
/* It rests this many times as long as a look at all guests took. */
#define REST_FACTOR 4
#define BUSY_MAX 64
/* A guest may need this many rounds to fill its ring again. */
#define QUIET_ROUNDS_MAX 50

struct busy_guest {
	struct record_facts facts;
	unsigned int quiet_rounds;
};

struct standby {
	int run;
	struct chaos_host *host; /* NULL while chaosd does the work */
	sd_event_source *round_timer, *busy_timer;
	uint64_t cpu_ns[DOMID_FIRST_RESERVED]; /* when each domain's ring was last emptied */
	struct busy_guest busy[BUSY_MAX];
	size_t busy_count;
};

static void note_busy(struct standby *standby, const struct record_facts *guest)
{
	for (size_t i = 0; i < standby->busy_count; i++)
		if (standby->busy[i].facts.domid == guest->domid)
			return;
	if (standby->busy_count < BUSY_MAX)
		standby->busy[standby->busy_count++] = (struct busy_guest){ .facts = *guest };
}

/* A domain that has not run since the last look has written nothing. */
static int poll_domain(const struct domain_info *info, void *context)
{
	struct standby *standby = context;
	enum ring_poll found = RING_QUIET;
	struct record record;

	if (!info->id || info->is_dying || standby->cpu_ns[info->id] == info->cpu_ns)
		return 0;

	if (!record_open(&record, standby->host->run, FOLDER_UUIDS, info->uuid, RECORD_PEEK)) {
		record_close(&record);
		if (record.facts.domid == info->id)
			found = ring_poll(standby->host, &record.facts);
	}
	if (found == RING_BUSY)
		note_busy(standby, &record.facts);
	if (found != RING_LOCKED)
		standby->cpu_ns[info->id] = info->cpu_ns;
	return 0;
}

static int poll_busy_guests(sd_event_source *timer, UNUSED uint64_t time, void *context)
{
	struct standby *standby = context;

	for (size_t i = standby->busy_count; i--;) {
		struct busy_guest *guest = &standby->busy[i];

		if (ring_poll(standby->host, &guest->facts) == RING_BUSY)
			guest->quiet_rounds = 0;
		else if (++guest->quiet_rounds > QUIET_ROUNDS_MAX)
			*guest = standby->busy[--standby->busy_count];
	}
	if (standby->busy_count)
		timer_start(timer, BUSY_ROUND_MS);
	return 0;
}

static int run_round(sd_event_source *timer, UNUSED uint64_t time, void *context)
{
	struct standby *standby = context;
	struct chaos_error error;
	int64_t began_ms;

	if (duty_is_done(standby->run)) {
		chaos_host_close(take_pointer(standby->host));
		standby->busy_count = 0;
		timer_start(timer, STANDBY_MS);
		return 0;
	}
	if (!standby->host)
		standby->host = host_open_for_consoles(&error);
	if (!standby->host)
		service_fail(&error);
	standby->host->on_output_lost = log_lost_output;
	began_ms = monotonic_ms();
	domain_visit(standby->host, poll_domain, standby);
	timer_start(timer, MAX(ROUND_MS, REST_FACTOR * (monotonic_ms() - began_ms)));
	if (standby->busy_count)
		timer_start(standby->busy_timer, BUSY_ROUND_MS);
	return 0;
}

int main(int argc, char **argv)
{
	static struct standby standby;
	struct service service = { 0 };
	struct chaos_error error;

	service_start(&service, argc, argv,
		      "Drains the consoles of guests into their logs while chaosd does not.");
	standby.run = folders_open_run(RUN_FOLDER, &error);
	if (standby.run < 0 || daemon_claim(standby.run, DUTY_STANDBY, &error) < 0)
		service_fail(&error);
	standby.round_timer = event_loop_add_timer(service.loop, run_round, &standby, &error);
	standby.busy_timer = event_loop_add_timer(service.loop, poll_busy_guests, &standby, &error);
	if (!standby.round_timer || !standby.busy_timer)
		service_fail(&error);
	timer_start(standby.round_timer, 0);
	service_run(&service);
	return EXIT_SUCCESS;
}
