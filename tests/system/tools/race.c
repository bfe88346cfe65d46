// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: race boot|reboot|save ROUNDS CONFIG [KEY=VALUE...]
 *
 * Destroy the guest while another thread has it do that, a little later in each round. The
 * guest must then be gone for good. It prints in how many rounds the destroy cut the other short.
 */
#include <err.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../trial/trial.h"

#define SAVED "saved"
#define LOOK_US 2000

static struct chaos_guest *guest;
static atomic_bool is_over;
static bool was_cut_short;

static bool lost(void)
{
	expect(error.code == CHAOS_ERROR_NOT_FOUND || error.code == CHAOS_ERROR_ENDED,
	       "it failed for another cause");
	return false;
}

/* Each returns whether it got to its end. */
static bool boot(void)
{
	guest = chaos_guest_create(host, config, 0, &error);
	expect(guest, "cannot create the guest");
	return !chaos_guest_wait_ready(guest, PATIENCE_MS, &error) || lost();
}

static bool reboot(void)
{
	if (chaos_guest_reboot(guest, &error))
		return lost();
	for (struct chaos_guest *now; (now = trial_find()); usleep(LOOK_US)) {
		bool is_new = chaos_guest_id(now) != chaos_guest_id(guest);

		chaos_guest_free(now);
		if (is_new)
			return true;
	}
	return false;
}

static bool save(void)
{
	return !chaos_guest_save(guest, SAVED, 0, PATIENCE_MS, NULL, NULL, &error) || lost();
}

static bool (*rival)(void);

static void *run_rival(void *unused)
{
	was_cut_short = !rival();
	is_over = true;
	return unused;
}

static void destroy_by_name(void)
{
	struct chaos_guest *found;

	/* Only a save, which gets to its end, leaves nothing to find. */
	for (bool was_over = false; !(found = trial_find()); was_over = is_over, usleep(LOOK_US))
		if (was_over)
			return;
	expect(!chaos_guest_destroy(found, &error) ||
		       (rival == save && error.code == CHAOS_ERROR_NOT_FOUND),
	       "cannot destroy the guest");
	chaos_guest_free(found);
}

/* With a negative delay, the destroy waits for the other's end. Returns how long that took. */
static int64_t run_round(int64_t delay_us)
{
	pthread_t thread;
	int64_t took_us;

	guest = rival == boot ? NULL : trial_create();
	is_over = false;
	took_us = -now_us();
	expect(!pthread_create(&thread, NULL, run_rival, NULL), "cannot start a thread");
	if (delay_us >= 0) {
		usleep(delay_us);
		destroy_by_name();
	}
	pthread_join(thread, NULL);
	took_us += now_us();
	if (delay_us < 0)
		destroy_by_name();
	chaos_guest_free(guest);
	expect(!trial_find(), "the guest has come back");
	if (rival == save && !was_cut_short)
		trial_destroy(trial_restore(SAVED));
	expect(!unlink(SAVED) == (rival == save && !was_cut_short), "a file is left");
	return took_us;
}

int main(int argc, char **argv)
{
	struct holdings baseline;
	long rounds, cut_short = 0;
	int64_t span_us;

	if (argc < 4)
		errx(2, "bad arguments");
	rival = !strcmp(argv[1], "boot") ? boot : !strcmp(argv[1], "save") ? save : reboot;
	rounds = number(argv[2]);
	trial_begin(argv + 3);
	baseline = holdings_count();
	span_us = run_round(-1);
	for (long round = 0; round < rounds; round++) {
		snprintf(stage, sizeof(stage), "%s, round %ld", argv[1], round);
		run_round(span_us * round / rounds);
		cut_short += was_cut_short;
		holdings_await(&baseline, stage);
	}
	printf("%ld\n", cut_short);
	chaos_host_close(host);
	return EXIT_SUCCESS;
}
