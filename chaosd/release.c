// SPDX-License-Identifier: BSD-2-Clause
/* Freeing the pages of large guests that were destroyed, with up to a thread for each CPU. */
#include "chaosd.h"

/* The rest of the destroy goes first, and the end of whatever has asked for it. */
#define LULL_MS 50

struct release {
	struct job job;
	char key[];
};

static struct chaos_host *host;
static struct workers releasers;

bool release_later(const char *key)
{
	struct release *release = allocate(sizeof(*release) + strlen(key) + 1, NULL);

	if (!release)
		return false;
	memcpy(release->key, key, strlen(key) + 1);
	if (!workers_submit_at(&releasers, &release->job, monotonic_ms() + LULL_MS))
		return true;
	free(release);
	return false;
}

static void work(struct job *job)
{
	cleanup_free struct release *release = JOB_OWNER(job, struct release);

	thread_move_to_background();
	dying_finish(host, release->key);
}

int release_start(struct chaos_host *daemons, struct chaos_error *error)
{
	host = daemons;
	releasers = (struct workers){ .run = work, .least = 1, .most = thread_cpus() };
	if (workers_start(&releasers, error))
		return -1;
	host->release_later = release_later;
	return 0;
}

void release_stop(void)
{
	workers_stop(&releasers, NEVER);
}
