// SPDX-License-Identifier: BSD-2-Clause
/* Letting idle templates go. This thread wakes only while there are some, or guests that share. */
#include "metrics.h"

#define ROUND_MS 30000

static struct chaos_host *host;
static struct workers sweeper;
static atomic_bool is_due;

void templates_sweep_later(void)
{
	static struct job job;

	if (!atomic_exchange(&is_due, true))
		workers_submit_at(&sweeper, &job, monotonic_ms() + ROUND_MS);
}

static void sweep(UNUSED struct job *job)
{
	bool goes_on;

	if (sweeper.is_stopping)
		return;
	is_due = false;
	goes_on = metrics_changed_if_sharing();
	templates_expire(host, TEMPLATE_IDLE_MS);
	if (goes_on || templates_survey(host).all)
		templates_sweep_later();
}

int templates_start_sweeping(struct chaos_host *daemons, struct chaos_error *error)
{
	host = daemons;
	sweeper = (struct workers){ .run = sweep, .least = 1, .most = 1 };
	if (workers_start(&sweeper, error))
		return -1;
	host->on_template = templates_sweep_later;
	if (templates_survey(host).all)
		templates_sweep_later();
	return 0;
}

void templates_stop_sweeping(void)
{
	workers_stop(&sweeper, NEVER);
}
