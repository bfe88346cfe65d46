// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: churn THREADS COUNT CONFIG [KEY=VALUE...]
 *
 * In each thread, COUNT times, create a guest, wait until it is ready, and destroy it. It prints
 * "ID SHELL" for each.
 */
#include <err.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "../trial/trial.h"

#define THREADS_MAX 16
#define OVERRIDES_MAX 16

static char **words;
static long count;

static void *churn(void *name)
{
	const char *overrides[OVERRIDES_MAX + 2] = { name };
	struct chaos_config *own;

	for (int i = 1; i <= OVERRIDES_MAX && words[i]; i++)
		overrides[i] = words[i];
	own = chaos_config_load(words[0], overrides, &error);
	expect(own, "cannot read the config");
	for (long round = 0; round < count; round++) {
		struct chaos_guest *guest = chaos_guest_create(host, own, 0, &error);

		expect(guest, "cannot create a guest");
		expect(!chaos_guest_wait_ready(guest, PATIENCE_MS, &error), "a guest is not ready");
		printf("%u %d\n", chaos_guest_id(guest), chaos_guest_shell(guest));
		trial_destroy(guest);
	}
	chaos_config_free(own);
	return NULL;
}

int main(int argc, char **argv)
{
	long thread_count = argc > 3 ? number(argv[1]) : 0;
	pthread_t threads[THREADS_MAX];
	char names[THREADS_MAX][32];

	if (thread_count < 1 || thread_count > THREADS_MAX)
		errx(2, "bad arguments");
	count = number(argv[2]);
	words = argv + 3;
	trial_begin(words);
	snprintf(stage, sizeof(stage), "churning");
	for (int i = 0; i < thread_count; i++) {
		snprintf(names[i], sizeof(names[i]), "name=churn-%d", i);
		expect(!pthread_create(&threads[i], NULL, churn, names[i]),
		       "cannot start a thread");
	}
	for (int i = 0; i < thread_count; i++)
		pthread_join(threads[i], NULL);
	chaos_host_close(host);
	return EXIT_SUCCESS;
}
