// SPDX-License-Identifier: BSD-2-Clause
/* Letting idle templates go. */
#include "guest/templates.h"
#include "metrics.h"

#define ROUND_MS 30000

static struct chaos_host *host;
static struct workers sweeper;

static void sweep(struct job *job)
{
	if (sweeper.is_stopping)
		return;
	templates_expire(host, TEMPLATE_IDLE_MS);
	metrics_changed_if_sharing();
	workers_submit_at(&sweeper, job, monotonic_ms() + ROUND_MS);
}

int templates_start_sweeping(struct chaos_host *daemons, struct chaos_error *error)
{
	static struct job job;

	host = daemons;
	sweeper = (struct workers){ .run = sweep, .least = 1, .most = 1 };
	if (workers_start(&sweeper, error))
		return -1;
	return workers_submit(&sweeper, &job) ? error_errno(error, "cannot start a thread") : 0;
}

void templates_stop_sweeping(void)
{
	workers_stop(&sweeper, NEVER);
}
