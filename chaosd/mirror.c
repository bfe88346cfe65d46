// SPDX-License-Identifier: BSD-2-Clause
/*
 * Showing noxs guests to xl, and passing its requests to shut down on to them.
 *
 * On one CPU, any work of xenstored's would delay a new guest's boot. So a change only sets a flag
 * and a timer, and this thread writes once there is a lull. A guest that is gone by then is never
 * written at all. The start of an xl ends the wait, as xl is about to look at the names.
 */
#include <limits.h>
#include <poll.h>
#include <sys/inotify.h>
#include <sys/param.h>
#include <sys/timerfd.h>

#include "chaosd.h"

#define LULL_MS 100
#define LONGEST_DELAY_MS 1000
#define RETRY_MS 2000
#define FIRST_WAKE_MS 250
/* Each xl begins by opening xl.conf. */
#define XL_FOLDER "/etc/xen"
/* Each costs oxenstored more than the last, and near 10,000 it no longer keeps up. */
#define SHOWN_MAX 1024
#define IDS DOMID_FIRST_RESERVED
#define REQUEST_KEY XENSTORE_HOME "/control/shutdown"

enum watch {
	WATCH_NONE,
	WATCH_NEW, /* its first event is no news, and any request that is there has been given up */
	WATCH_QUIET,
	WATCH_FIRED,
};

static struct {
	struct chaos_host *host;
	pthread_t thread;
	int timer;
	int files; /* inotify, for a xenstored that is not running yet */
	int xl_starts; /* inotify */
	atomic_bool is_stopping;

	pthread_mutex_t lock; /* for these */
	bool is_guest[IDS], is_due[IDS];
	bool is_armed; /* or there is no xenstored to arm it for */
	int64_t first_ms, last_ms; /* of the changes that are due */

	/* The rest is the thread's own. */
	struct xenstore_link link;
	bool is_current; /* but for what is due, and for as long as the link lasts */
	uint32_t closings;
	uint8_t watches[IDS];
	size_t watch_count;
	bool any_fired;
	bool was_asked[IDS]; /* by xl, to shut down or reboot */
	int64_t wake_ms, wake_pause_ms; /* of the next wake_xl(), and before it */
} mirror = { .timer = -1,
	     .files = -1,
	     .xl_starts = -1,
	     .wake_ms = NEVER,
	     .lock = PTHREAD_MUTEX_INITIALIZER };

/* Needs the lock. */
static void arm(int64_t ms)
{
	const struct itimerspec delay = { .it_value = { ms / 1000, ms % 1000 * 1000000 } };

	mirror.is_armed = true;
	timerfd_settime(mirror.timer, 0, &delay, NULL);
}

void mirror_note(const struct record_facts *guest, bool exists)
{
	if (guest->store != CHAOS_STORE_NOXS || mirror.timer < 0)
		return;
	guard(&mirror.lock);
	mirror.is_guest[guest->domid] = exists;
	mirror.is_due[guest->domid] = true;
	mirror.last_ms = monotonic_ms();
	if (!mirror.is_armed) {
		mirror.first_ms = mirror.last_ms;
		arm(LULL_MS);
	}
}

static void take_event(UNUSED void *context, const char *token)
{
	uint8_t *watch = &mirror.watches[strtoul(token, NULL, 10) % IDS];

	if (*watch != WATCH_NONE)
		*watch = *watch == WATCH_NEW ? WATCH_QUIET : WATCH_FIRED;
	mirror.any_fired |= *watch == WATCH_FIRED;
}

static int set_watch(uint32_t domid, bool on)
{
	if (on == (mirror.watches[domid] != WATCH_NONE))
		return 0;
	mirror.watches[domid] = on ? WATCH_NEW : WATCH_NONE;
	mirror.watch_count += on ? 1 : -1;
	return xenstore_call(&mirror.link, on ? XS_WATCH : XS_UNWATCH,
			     (const char *[]){ xenstore_path(REQUEST_KEY, domid).text,
					       xenstore_path("%u", domid).text, NULL });
}

/*
 * The request stays until the guest has ended, so that `xl shutdown -w` finds it so at its first
 * look.
 */
static void pass_request_on(uint32_t domid)
{
	cleanup_record struct record record = RECORD_CLOSED;
	struct domain_info info;
	char how[16];

	if (!xenstore_read(&mirror.link, xenstore_path(REQUEST_KEY, domid).text, how,
			   sizeof(how)) ||
	    !words_contain("poweroff reboot", how) || domain_get(mirror.host, domid, &info) <= 0 ||
	    record_open(&record, mirror.host->run, FOLDER_UUIDS, info.uuid, RECORD_SEIZE) ||
	    record.facts.domid != domid || record.facts.store != CHAOS_STORE_NOXS)
		return;
	mirror.was_asked[domid] = true;
	if (info.is_shut_down)
		mirror_note(&record.facts, true);
	else if (!lease_is_held(&record))
		store_of(&record.facts)->request(mirror.host, domid, how);
}

static void pass_requests_on(void)
{
	while (mirror.any_fired) {
		mirror.any_fired = false;
		for (uint32_t domid = 1; domid < IDS; domid++) {
			if (mirror.watches[domid] != WATCH_FIRED)
				continue;
			mirror.watches[domid] = WATCH_QUIET;
			pass_request_on(domid);
		}
	}
}

/* A xenstored that is new to us may have lost names, or have those of guests that are gone. */
static int start_over(void)
{
	/* One that is silent keeps the connection that it has, rather than get one at each try. */
	if (!mirror.link.owed)
		xenstore_link_close(&mirror.link);
	if (xenstore_connect(&mirror.link))
		return -1;
	mirror.closings = mirror.link.closings;
	memset(mirror.watches, WATCH_NONE, sizeof(mirror.watches));
	mirror.watch_count = 0;
	guard(&mirror.lock);
	memcpy(mirror.is_due, mirror.is_guest, sizeof(mirror.is_due));
	mirror_list(mirror.host, mirror.is_due, IDS);
	return 0;
}

/* A guest for which there is no room stays due. */
static size_t take_batch(uint32_t *domids, bool *are_guests)
{
	size_t count = 0, room = SHOWN_MAX - mirror.watch_count;

	guard(&mirror.lock);
	for (uint32_t domid = 1; domid < IDS && count < MIRROR_BATCH; domid++) {
		bool is_new;

		if (!mirror.is_due[domid])
			continue;
		is_new = mirror.is_guest[domid] && mirror.watches[domid] == WATCH_NONE;
		if (is_new && !room)
			continue;
		room -= is_new;
		mirror.is_due[domid] = false;
		are_guests[count] = mirror.is_guest[domid];
		domids[count++] = domid;
	}
	return count;
}

static void wake_xl_in(int64_t ms)
{
	mirror.wake_pause_ms = ms;
	mirror.wake_ms = monotonic_ms() + ms;
}

/*
 * After its first look, xl waits for xenstored to report an ending, which it does for no noxs
 * guest. Nothing shows when xl has begun to wait, so this goes on ever more slowly while it runs.
 */
static void wake_xl(void)
{
	struct chaos_error error;

	mirror.wake_ms = NEVER;
	if (!xl_may_await_endings())
		return;
	if (shell_feign_ending(mirror.host, &error))
		service_log("cannot wake xl: %s", error.message);
	wake_xl_in(MIN(2 * mirror.wake_pause_ms, INT_MAX));
}

/* A guest's watch comes before its name, so that no request by that name is missed. */
static int write_due(void)
{
	uint32_t domids[MIRROR_BATCH];
	bool are_guests[MIRROR_BATCH];
	size_t count;

	while (!mirror.is_stopping && (count = take_batch(domids, are_guests))) {
		for (size_t i = 0; i < count; i++)
			if (set_watch(domids[i], are_guests[i]))
				return -1;
		if (mirror_update(mirror.host, &mirror.link, domids, count))
			return -1;
		for (size_t i = 0; i < count; i++) {
			if (mirror.was_asked[domids[i]])
				wake_xl_in(FIRST_WAKE_MS);
			mirror.was_asked[domids[i]] &= are_guests[i];
		}
	}
	return 0;
}

static bool has_lull(void)
{
	int64_t left_ms;

	discard_input(mirror.timer);
	guard(&mirror.lock);
	left_ms =
		MIN(mirror.last_ms + LULL_MS, mirror.first_ms + LONGEST_DELAY_MS) - monotonic_ms();
	mirror.is_armed = false;
	if (left_ms > 0)
		arm(left_ms);
	return left_ms <= 0;
}

static void try_in(int ms)
{
	guard(&mirror.lock);
	arm(ms);
}

/* Without xenstored, neither a guest nor the time wakes this thread. Only a new socket does. */
static bool await_xenstored(void)
{
	if (inotify_add_watch(mirror.files, XENSTORED_FOLDER,
			      IN_CREATE | IN_DELETE_SELF | IN_ONESHOT) < 0 &&
	    inotify_add_watch(mirror.files, "/run", IN_CREATE | IN_ONESHOT) < 0)
		return false;
	/* It may have come before the watch. */
	if (!xenstore_connect(&mirror.link))
		return false;
	guard(&mirror.lock);
	mirror.is_armed = true;
	return true;
}

static void catch_up(void)
{
	mirror.is_current = (mirror.is_current || !start_over()) && !write_due();
	if (!mirror.is_current && (errno != ECONNREFUSED || !await_xenstored()))
		try_in(RETRY_MS);
}

static void *serve(UNUSED void *context)
{
	while (!mirror.is_stopping) {
		struct pollfd sources[] = {
			{ .fd = mirror.timer, .events = POLLIN },
			{ .fd = mirror.is_current ? mirror.link.fd : -1, .events = POLLIN },
			{ .fd = mirror.files, .events = POLLIN },
			{ .fd = mirror.xl_starts, .events = POLLIN },
		};

		poll(sources, COUNT_OF(sources),
		     mirror.wake_ms == NEVER ? -1 : (int)MAX(mirror.wake_ms - monotonic_ms(), 0));
		if (sources[3].revents) {
			discard_input(mirror.xl_starts);
			if (mirror.is_current)
				catch_up();
		}
		if (monotonic_ms() >= mirror.wake_ms)
			wake_xl();
		if (sources[2].revents) {
			discard_input(mirror.files);
			try_in(LULL_MS);
		}
		if (sources[0].revents && has_lull() && !mirror.is_stopping)
			catch_up();
		if (!mirror.is_current)
			continue;
		do {
			pass_requests_on();
			xenstore_link_take_events(&mirror.link);
		} while (mirror.any_fired);
		mirror.is_current = mirror.link.closings == mirror.closings;
		if (!mirror.is_current)
			try_in(LULL_MS);
	}
	return NULL;
}

int mirror_start(struct chaos_host *host, struct chaos_error *error)
{
	if (host->noxs < 0)
		return 0;
	mirror.host = host;
	mirror.link = XENSTORE_LINK(XENSTORE_SHORT_LIMIT_MS);
	mirror.link.on_event = take_event;
	mirror.timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
	if (mirror.timer < 0)
		return error_errno(error, "cannot make a timer");
	mirror.files = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
	mirror.xl_starts = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
	inotify_add_watch(mirror.xl_starts, XL_FOLDER, IN_OPEN);
	arm(LULL_MS);
	return thread_start(&mirror.thread, serve, NULL, error);
}

/* The names stay, and what is still due is written now. */
void mirror_stop(void)
{
	if (mirror.timer < 0)
		return;
	mirror.is_stopping = true;
	try_in(1);
	pthread_join(mirror.thread, NULL);
	mirror.is_stopping = false;
	catch_up();
	xenstore_link_close(&mirror.link);
	close_fd(&mirror.files);
	close_fd(&mirror.xl_starts);
	close_fd(&mirror.timer);
}
