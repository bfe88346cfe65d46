// SPDX-License-Identifier: BSD-2-Clause
/*
 * Watching guests: one descriptor for all their consoles, and one for
 * notices, so that an event costs the same however many guests there are.
 *
 * A console is drained at once only while it is busy and within its budget.
 * Otherwise its channel stays masked until the next tick. That gathers small
 * writes, keeps a guest's first line out of the way of its boot, and bounds
 * what a flood can cost.
 */
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xenevtchn.h>

#include "base/system.h"
#include "chaosd.h"
#include "console/ring.h"
#include "domain/domain.h"
#include "metrics.h"
#include "pools.h"
#include "service.h"
#include "thread.h"

#define TICK_MS 20
#define DRAINS_PER_TICK 16
#define FALSE_ALARMS_MAX 1000
#define PORTS_MAX (1 << 17) /* the FIFO event channel ABI's limit */

struct watched {
	struct record_facts facts;
	struct xencons_interface *ring; /* or NULL */
	int port; /* or -1 */
	int64_t tick;
	unsigned int drains; /* in that tick */
	bool deferred;
	bool awaits_ready; /* through XenStore */
	unsigned int false_alarms;
	bool has_ended;
	TAILQ_ENTRY(watched) link;
};

struct guests {
	struct chaos_host *host;
	xenevtchn_handle *channels;
	struct notices *notices;
	pthread_mutex_t lock;
	struct watched *by_domid[DOMID_FIRST_RESERVED];
	uint16_t domid_by_port[PORTS_MAX];
	TAILQ_HEAD(, watched) deferred;
	int64_t next_tick_ms; /* the main thread's own */
};

int guests_open(struct chaosd *daemon, struct chaos_error *error)
{
	struct guests *guests = calloc(1, sizeof(*guests));

	if (!guests)
		return error_no_memory(error);
	daemon->guests = guests;
	guests->host = daemon->host;
	guests->notices = daemon->notices;
	guests->next_tick_ms = NEVER;
	pthread_mutex_init(&guests->lock, NULL);
	TAILQ_INIT(&guests->deferred);

	guests->channels = xenevtchn_open(&daemon->host->logger, 0);
	if (!guests->channels || fcntl(xenevtchn_fd(guests->channels), F_SETFL, O_NONBLOCK))
		return error_errno(error, "cannot open /dev/xen/evtchn");
	return 0;
}

/* Needs the lock, as does everything below that takes a struct watched. */
static void forget(struct guests *guests, struct watched *guest)
{
	if (guest->awaits_ready)
		notices_watch_ready(guests->notices, &guest->facts, false);
	if (guest->deferred)
		TAILQ_REMOVE(&guests->deferred, guest, link);
	if (guest->port >= 0) {
		guests->domid_by_port[guest->port] = 0;
		xenevtchn_unbind(guests->channels, guest->port);
	}
	if (guest->ring) {
		ring_drain(guests->host, &guest->facts, guest->ring, false);
		ring_unmap(guests->host, guest->ring);
	}
	guests->by_domid[guest->facts.domid] = NULL;
	metrics_count_guest(guest->facts.store, -1);
	free(guest);
}

static int bind_console(struct guests *guests, const struct record_facts *facts)
{
	int port = xenevtchn_bind_interdomain(guests->channels, facts->domid, facts->console_port);
	struct record console;

	/* Someone who types may have it for a moment. */
	if (port < 0 && !ring_lock(&console, guests->host, facts->token, true)) {
		port = xenevtchn_bind_interdomain(guests->channels, facts->domid,
						  facts->console_port);
		record_close(&console);
	}
	return port;
}

/* A guest can give up its console's page or close its channel. It then has no log. */
static void attach(struct guests *guests, struct watched *guest)
{
	const struct record_facts *facts = &guest->facts;

	guests->by_domid[facts->domid] = guest;
	metrics_count_guest(facts->store, 1);
	guest->ring = ring_map(guests->host, facts);
	guest->port = guest->ring ? bind_console(guests, facts) : -1;
	if (guest->port >= 0)
		guests->domid_by_port[guest->port] = facts->domid;
	guest->awaits_ready = facts->store == CHAOS_STORE_XENSTORE && !(facts->noted & NOTED_READY);
	if (guest->awaits_ready)
		notices_watch_ready(guests->notices, facts, true);
}

static bool is_ready(struct chaos_host *host, const struct record_facts *facts)
{
	int status = store_of(facts)->wait(host, facts, NOXS_STATUS_READY, 0);

	return status >= 0 && (status & NOXS_STATUS_READY);
}

void guests_watch(struct chaosd *daemon, const struct record_facts *facts)
{
	struct guests *guests = daemon->guests;
	struct watched *guest;
	xc_domaininfo_t info;
	bool exists;

	/* If it ends after this look, its notice waits for the lock and finds it watched. */
	pthread_mutex_lock(&guests->lock);
	exists = domain_find(daemon->host, facts, &info) > 0 && !(info.flags & XEN_DOMINF_dying);
	guest = guests->by_domid[facts->domid];
	if (exists && (!guest || strcmp(guest->facts.token, facts->token) != 0)) {
		if (guest)
			forget(guests, guest);
		guest = calloc(1, sizeof(*guest));
		if (guest) {
			guest->facts = *facts;
			attach(guests, guest);
		} else {
			service_log("%s: cannot watch the guest: out of memory", facts->name);
		}
	}
	pthread_mutex_unlock(&guests->lock);

	if (!exists || (info.flags & XEN_DOMINF_shutdown) ||
	    (facts->store == CHAOS_STORE_NOXS && !(facts->noted & NOTED_READY) &&
	     is_ready(daemon->host, facts)))
		reaper_submit(daemon->reaper, facts->token);
}

void guests_adopt(struct chaosd *daemon, const char *folder, const char *key)
{
	struct record record;

	if (record_open(&record, daemon->host->run, folder, key, RECORD_PEEK))
		return;
	record_close(&record);
	/* One that has not started is still being created, and its creator will announce it. */
	if (record.facts.started_ms)
		guests_watch(daemon, &record.facts);
}

void guests_adopt_id(struct chaosd *daemon, uint32_t domid)
{
	xc_domaininfo_t info;
	char uuid[UUID_SIZE];

	if (!domid || xc_domain_getinfo_single(daemon->host->xen, domid, &info))
		return;
	uuid_to_text(uuid, info.handle);
	guests_adopt(daemon, FOLDER_UUIDS, uuid);
}

static void drain_or_defer(struct guests *guests, struct watched *guest, bool now)
{
	if (now && ring_drain(guests->host, &guest->facts, guest->ring, false)) {
		xenevtchn_unmask(guests->channels, guest->port);
		xenevtchn_notify(guests->channels, guest->port);
		return;
	}
	guest->deferred = true;
	TAILQ_INSERT_TAIL(&guests->deferred, guest, link);
	if (guests->next_tick_ms == NEVER)
		guests->next_tick_ms = monotonic_ms() + TICK_MS;
}

static void console_event(struct guests *guests)
{
	int64_t tick = monotonic_ms() / TICK_MS;
	struct watched *guest;
	int port;

	pthread_mutex_lock(&guests->lock);
	port = xenevtchn_pending(guests->channels);
	guest = port >= 0 ? guests->by_domid[guests->domid_by_port[port]] : NULL;
	if (guest && !guest->deferred) {
		guest->drains = guest->tick == tick ? guest->drains + 1 : 1;
		guest->tick = tick;
		drain_or_defer(guests, guest,
			       guest->drains <= DRAINS_PER_TICK && ring_is_half_full(guest->ring));
	}
	pthread_mutex_unlock(&guests->lock);
}

static void run_tick(struct guests *guests)
{
	struct watched *guest, *next;

	pthread_mutex_lock(&guests->lock);
	guest = TAILQ_FIRST(&guests->deferred);
	TAILQ_INIT(&guests->deferred);
	guests->next_tick_ms = NEVER;
	for (; guest; guest = next) {
		next = TAILQ_NEXT(guest, link);
		guest->deferred = false;
		drain_or_defer(guests, guest, true);
	}
	pthread_mutex_unlock(&guests->lock);
}

/* With `only_if_ended`, a guest that runs on, or is known to have ended, is left alone. */
static bool look_at(struct chaosd *daemon, uint32_t domid, bool only_if_ended)
{
	struct guests *guests = daemon->guests;
	char token[UUID_SIZE] = "";
	struct watched *guest;
	xc_domaininfo_t info;

	pthread_mutex_lock(&guests->lock);
	guest = guests->by_domid[domid];
	if (guest) {
		/* Xen has the last word, as a notice may be about an earlier domain. */
		int found = domain_find(daemon->host, &guest->facts, &info);
		bool gone = !found || (found > 0 && (info.flags & XEN_DOMINF_dying));
		bool stopped = found > 0 && (info.flags & XEN_DOMINF_shutdown);

		if (!only_if_ended || gone || (stopped && !guest->has_ended))
			memcpy(token, guest->facts.token, sizeof(token));
		guest->has_ended = stopped && !dominfo_shutdown_with(&info, SHUTDOWN_suspend);
		if (gone)
			forget(guests, guest);
	}
	pthread_mutex_unlock(&guests->lock);
	if (token[0])
		reaper_submit(daemon->reaper, token);
	return token[0];
}

void guests_look_at(struct chaosd *daemon, uint32_t domid, bool destroyed)
{
	if (!look_at(daemon, domid, false) && destroyed)
		pools_domain_destroyed(daemon->pools, domid);
}

void guests_look_at_all(struct chaosd *daemon)
{
	struct guests *guests = daemon->guests;

	for (uint32_t domid = 1; domid < COUNT_OF(guests->by_domid); domid++) {
		pthread_mutex_lock(&guests->lock);
		while (domid + 1 < COUNT_OF(guests->by_domid) && !guests->by_domid[domid])
			domid++;
		pthread_mutex_unlock(&guests->lock);
		look_at(daemon, domid, true);
	}
}

void guests_check_ready(struct chaosd *daemon, uint32_t domid)
{
	struct guests *guests = daemon->guests;
	struct watched *guest;
	bool ready;

	pthread_mutex_lock(&guests->lock);
	guest = guests->by_domid[domid];
	ready = guest && guest->awaits_ready && is_ready(daemon->host, &guest->facts);
	/* Past that, only whoever waits for it or next acts on it finds that it is ready. */
	if (ready || (guest && guest->awaits_ready && ++guest->false_alarms > FALSE_ALARMS_MAX)) {
		guest->awaits_ready = false;
		notices_watch_ready(guests->notices, &guest->facts, false);
	}
	pthread_mutex_unlock(&guests->lock);
	if (ready)
		look_at(daemon, domid, false);
}

void guests_serve(struct chaosd *daemon, int stop)
{
	struct guests *guests = daemon->guests;
	struct pollfd sources[] = {
		{ .fd = stop, .events = POLLIN },
		{ .fd = notices_fd(guests->notices), .events = POLLIN },
		{ .fd = xenevtchn_fd(guests->channels), .events = POLLIN },
	};

	while (!sources[0].revents) {
		int64_t wait_ms = guests->next_tick_ms - monotonic_ms();

		if (wait_ms <= 0) {
			run_tick(guests);
			continue;
		}
		if (poll(sources, COUNT_OF(sources), wait_ms > TICK_MS ? -1 : wait_ms) <= 0)
			continue;
		if (sources[1].revents)
			notices_read(daemon);
		if (sources[2].revents)
			console_event(guests);
	}
}

void guests_close(struct chaosd *daemon)
{
	struct guests *guests = daemon->guests;

	for (size_t domid = 0; domid < COUNT_OF(guests->by_domid); domid++)
		if (guests->by_domid[domid])
			forget(guests, guests->by_domid[domid]);
	xenevtchn_close(guests->channels);
	free(guests);
}
