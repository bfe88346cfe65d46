// SPDX-License-Identifier: BSD-2-Clause
/*
 * At shutdown. A paused guest is never unpaused: a migration that was cut off leaves one,
 * and another host may be running it on the same disks.
 */
#include <time.h>
#include <unistd.h>

#include "guests.h"

static int64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static int left_ms(const struct run *run)
{
	int64_t left = run->deadline_ms - now_ms();

	return left > 0 ? left : 0;
}

/* Begin a step, with all of chaos's guests. The array ends with NULL, or is NULL. */
static struct chaos_guest **begin(struct run *run)
{
	struct chaos_error error;
	struct chaos_guest **guests = chaos_guest_list(run->host, &error), **kept = guests;

	run->deadline_ms = now_ms() + run->timeout_ms;
	if (!guests) {
		complain(run, "%s", error.message);
		return NULL;
	}
	for (struct chaos_guest **at = guests; *at; at++) {
		if (chaos_guest_store(*at) == CHAOS_STORE_FOREIGN)
			chaos_guest_free(*at);
		else
			*kept++ = *at;
	}
	*kept = NULL;
	return guests;
}

static bool is_running(const struct chaos_guest *guest)
{
	return chaos_guest_state(guest) == CHAOS_STATE_RUNNING ||
	       chaos_guest_state(guest) == CHAOS_STATE_BLOCKED;
}

static int is_late(void *run, uint64_t done, uint64_t total)
{
	(void)done;
	(void)total;
	return !left_ms(run);
}

static void save(struct run *run, void *guest)
{
	const char *name = chaos_guest_name(guest);
	struct chaos_error error;

	if (!is_running(guest))
		return;
	if (!chaos_guest_save(guest, save_path(name, TO_RESTORE).text, 0, -1, is_late, run, &error))
		log_line(LOG_INFO, "%s: saved", name);
	else if (error.code == CHAOS_ERROR_CANCELLED)
		complain(run, "cannot save %s within %d s", name, run->timeout_ms / 1000);
	else
		complain(run, "cannot save %s", error.message);
}

void save_guests(struct run *run)
{
	struct chaos_guest **guests = begin(run);

	if (guests)
		in_parallel(run, guests, save);
	chaos_guest_list_free(guests);
	shut_guests_down(run);
}

/* Returns whether it was there. */
static bool destroy(struct run *run, const struct chaos_guest *guest)
{
	struct chaos_error error;

	if (!chaos_guest_destroy(guest, &error))
		return true;
	if (error.code != CHAOS_ERROR_NOT_FOUND)
		complain(run, "%s", error.message);
	return false;
}

static void ask(struct run *run, void *guest)
{
	struct chaos_error error;

	/* The guest has run on since. */
	save_set_aside(run, chaos_guest_name(guest));
	if (!is_running(guest)) {
		if (destroy(run, guest) && chaos_guest_state(guest) == CHAOS_STATE_PAUSED)
			complain(run, "%s: destroyed, as it was paused", chaos_guest_name(guest));
	} else if (chaos_guest_shutdown(guest, &error) && error.code != CHAOS_ERROR_NOT_FOUND) {
		complain(run, "%s", error.message);
		destroy(run, guest);
	}
}

static void finish(struct run *run, void *guest)
{
	struct chaos_error error;
	int failed;

	if (!is_running(guest))
		return;
	/* Not being able to wait is no reason to cut its shutdown short. */
	while ((failed = chaos_guest_wait_ended(guest, left_ms(run), &error)) &&
	       error.code != CHAOS_ERROR_TIMEOUT && left_ms(run) > 0)
		sleep(1);
	if (!failed)
		log_line(LOG_INFO, "%s: ended", chaos_guest_name(guest));
	else if (error.code == CHAOS_ERROR_TIMEOUT)
		complain(run, "%s: did not shut down within %d s, and is destroyed",
			 chaos_guest_name(guest), run->timeout_ms / 1000);
	else
		complain(run, "%s, so it is destroyed", error.message);
	/* Its config may have it preserved or restarted. */
	destroy(run, guest);
}

void shut_guests_down(struct run *run)
{
	struct chaos_guest **guests = begin(run);

	if (!guests)
		return;
	in_parallel(run, guests, ask);
	in_parallel(run, guests, finish);
	chaos_guest_list_free(guests);
}
