// SPDX-License-Identifier: BSD-2-Clause
/* At shutdown: save the guests, or ask them to power off, and destroy what is left. */
#include <sys/stat.h>

#include "guests.h"

/* For a guest that had yet to boot or to resume when it was paused. */
#define READY_MS 30000

int left_ms(const struct run *run)
{
	int64_t left = run->deadline_ms - monotonic_ms();

	return left > 0 ? left : 0;
}

/* Begin a step, with all of chaos's guests. The array ends with NULL, or is NULL. */
static struct chaos_guest **begin(struct run *run)
{
	struct chaos_error error;
	struct chaos_guest **guests = chaos_guest_list(run->host, &error), **kept = guests;

	run->deadline_ms = monotonic_ms() + run->timeout_ms;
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

int is_late(void *run, uint64_t done UNUSED, uint64_t total UNUSED)
{
	return !left_ms(run);
}

static int try_save(struct run *run, const struct chaos_guest *guest, struct chaos_error *error)
{
	return chaos_guest_save(guest, save_path(chaos_guest_name(guest), TO_RESTORE).text, 0, -1,
				is_late, run, error);
}

/* A guest that has only just begun to run has yet to announce that it can suspend. */
static int save_when_able(struct run *run, const struct chaos_guest *guest, bool has_just_begun,
			  struct chaos_error *error)
{
	if (!try_save(run, guest, error))
		return 0;
	if (error->code != CHAOS_ERROR_UNSUPPORTED || !has_just_begun ||
	    chaos_guest_wait_ready(guest, left_ms(run) < READY_MS ? left_ms(run) : READY_MS, NULL))
		return -1;
	return try_save(run, guest, error);
}

/* A mount does not outlast a save, and its programs would lose what they had yet to write. */
static bool has_shares(const struct chaos_guest *guest)
{
	struct chaos_config *config = chaos_guest_config(guest, NULL);
	bool has_any = config && chaos_config_get_number(config, "p9", 0);

	chaos_config_free(config);
	return has_any;
}

static void save(struct run *run, void *listed)
{
	bool was_running = chaos_guest_phase(listed) == CHAOS_PHASE_RUNNING;
	cleanup_guest struct chaos_guest *guest = settle(run, listed);
	const char *name = chaos_guest_name(listed);
	struct chaos_error error;

	if (guest && chaos_guest_phase(guest) == CHAOS_PHASE_RUNNING) {
		if (has_shares(guest) && !layer_needs_a_save(guest))
			log_line(LOG_INFO, "%s: has shared directories, so it is shut down", name);
		else if (!save_when_able(run, guest, !was_running, &error))
			log_line(LOG_INFO, "%s: saved", name);
		else if (error.code == CHAOS_ERROR_CANCELLED)
			complain(run, "cannot save %s within %d s", name, run->timeout_ms / 1000);
		else
			complain(run, "cannot save %s", error.message);
	}
}

static void save_if_container(struct run *run, void *listed)
{
	if (layer_needs_a_save(listed))
		save(run, listed);
}

static void save_and_shut_down(struct run *run, void (*function)(struct run *run, void *listed))
{
	cleanup_guests struct chaos_guest **guests = begin(run);

	if (guests)
		in_parallel(run, guests, function);
	shut_guests_down(run);
}

void save_guests(struct run *run)
{
	save_and_shut_down(run, save);
}

void save_containers(struct run *run)
{
	save_and_shut_down(run, save_if_container);
}

static void destroy(struct run *run, const struct chaos_guest *guest)
{
	struct chaos_error error;

	if (chaos_guest_destroy(guest, &error) && error.code != CHAOS_ERROR_NOT_FOUND)
		complain(run, "%s", error.message);
}

static void ask(struct run *run, void *listed)
{
	cleanup_guest struct chaos_guest *guest = settle(run, listed);
	struct chaos_error error;

	/* A request would destroy one that waits to restart. */
	if (!guest ||
	    (chaos_guest_phase(guest) != CHAOS_PHASE_RUNNING && layer_outlasts_host(guest)))
		return;
	/* The guest has run on since. */
	save_set_aside(run, chaos_guest_name(guest));
	if (!chaos_guest_shutdown(guest, &error) || error.code == CHAOS_ERROR_NOT_FOUND)
		return;
	complain(run, "%s", error.message);
	/* Any other failure may be that of a guest whose migration has broken off since. */
	if (error.code == CHAOS_ERROR_UNSUPPORTED)
		destroy(run, guest);
}

static void await_end(struct run *run, const struct chaos_guest *guest, const char *fate)
{
	struct chaos_error error;
	int failed;

	/* Not being able to wait is no reason to cut its shutdown short. */
	while ((failed = chaos_guest_wait_ended(guest, left_ms(run), &error)) && left_ms(run) > 0)
		sleep(1);
	if (!failed)
		log_line(LOG_INFO, "%s: ended", chaos_guest_name(guest));
	else if (error.code == CHAOS_ERROR_TIMEOUT)
		complain(run, "%s: did not shut down within %d s, and is %s",
			 chaos_guest_name(guest), run->timeout_ms / 1000, fate);
	else
		complain(run, "%s, so it is %s", error.message, fate);
}

static void finish(struct run *run, void *listed)
{
	cleanup_guest struct chaos_guest *now = find_again(run, listed);
	bool outlasts_host = layer_outlasts_host(now ?: listed);

	/* One that is still in doubt could not be written, and the operator may yet see to it. */
	if (chaos_guest_phase(now ?: listed) != CHAOS_PHASE_IN_DOUBT) {
		await_end(run, listed, outlasts_host ? "left" : "destroyed");
		/* Its config may have it preserved or restarted. */
		if (!outlasts_host)
			destroy(run, listed);
	}
}

void shut_guests_down(struct run *run)
{
	cleanup_guests struct chaos_guest **guests = begin(run);
	cleanup_close int layers = layers_hold(run);

	if (!guests)
		return;
	in_parallel(run, guests, ask);
	in_parallel(run, guests, finish);
}

/* systemd keeps that link while the unit is active. */
bool xendomains_will_stop_guests(void)
{
	struct stat xl, chaos, unit;

	return !stat("/usr/sbin/xl", &xl) && !stat("/usr/bin/chaos", &chaos) &&
	       xl.st_dev == chaos.st_dev && xl.st_ino == chaos.st_ino &&
	       !lstat("/run/systemd/units/invocation:xendomains.service", &unit);
}

static void prepare(struct run *run, void *listed)
{
	chaos_guest_free(settle(run, listed));
}

void leave_guests_to_xendomains(struct run *run)
{
	cleanup_guests struct chaos_guest **guests = begin(run);

	if (guests)
		in_parallel(run, guests, prepare);
	log_line(LOG_INFO, "chaos stands in for xl, so the guests are left to xendomains");
}
