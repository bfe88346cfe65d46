// SPDX-License-Identifier: BSD-2-Clause
#include "sweeper.h"

#include "base/system.h"
#include "hotplug.h"
#include "network.h"
#include "thread.h"

/* After a failure: Open vSwitch may be stopped, or start later than we do. */
#define RETRY_FIRST_MS 250
#define RETRY_MOST_MS 16000

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static bool woken;

void sweeper_wake(void)
{
	pthread_mutex_lock(&lock);
	woken = true;
	pthread_mutex_unlock(&lock);
	pthread_cond_signal(&changed);
}

static bool is_woken_before(int64_t deadline)
{
	bool result;

	pthread_mutex_lock(&lock);
	while (!woken && monotonic_ms() < deadline)
		wait_until(&changed, &lock, deadline);
	result = woken;
	woken = false;
	pthread_mutex_unlock(&lock);
	return result;
}

static void *sweep(void *context)
{
	int pause = RETRY_FIRST_MS;

	for (;;) {
		bool failed = vbd_sweep();

		failed |= route_sweep() != 0;
		failed |= ovs_sweep() != 0;
		if (is_woken_before(failed ? monotonic_ms() + pause : NEVER))
			pause = RETRY_FIRST_MS;
		else if (pause < RETRY_MOST_MS)
			pause *= 2;
	}
	return context;
}

int sweeper_start(struct chaos_error *error)
{
	pthread_t thread;

	return thread_start(&thread, sweep, NULL, error);
}
