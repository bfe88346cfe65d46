// SPDX-License-Identifier: BSD-2-Clause
/*
 * Watching guests: one descriptor for all their consoles, and one for Xen's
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
#include <sys/ioctl.h>
#include <unistd.h>
#include <xenevtchn.h>

#include "base/system.h"
#include "chaosd.h"
#include "console/ring.h"
#include "guest/reap.h"
#include "noxs_ioctl.h"
#include "pools.h"
#include "service.h"
#include "thread.h"

#define TICK_MS 20
#define DRAINS_PER_TICK 16
#define PORTS_MAX (1 << 17) /* the FIFO event channel ABI's limit */
#define NOTICE_BATCH 64

struct watched {
	struct record_facts facts;
	struct xencons_interface *ring; /* or NULL */
	int port; /* or -1 */
	int64_t tick;
	unsigned int drains; /* in that tick */
	bool deferred;
	TAILQ_ENTRY(watched) link;
};

struct guests {
	struct chaos_host *host;
	xenevtchn_handle *channels;
	int notices;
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
	guests->next_tick_ms = NEVER;
	pthread_mutex_init(&guests->lock, NULL);
	TAILQ_INIT(&guests->deferred);

	guests->channels = xenevtchn_open(&daemon->host->logger, 0);
	if (!guests->channels || fcntl(xenevtchn_fd(guests->channels), F_SETFL, O_NONBLOCK))
		return error_errno(error, "cannot open /dev/xen/evtchn");
	guests->notices = open(NOXS_DEVICE_PATH, O_RDWR | O_CLOEXEC | O_NONBLOCK);
	if (guests->notices < 0 || ioctl(guests->notices, NOXS_IOC_LISTEN, 0UL))
		return error_errno(error, "cannot listen to %s", NOXS_DEVICE_PATH);
	return 0;
}

/* Needs the lock, as does everything below that takes a struct watched. */
static void forget(struct guests *guests, struct watched *guest)
{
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
	free(guest);
}

/* A guest can give up its console's page or close its channel. It then has no log. */
static void attach(struct guests *guests, struct watched *guest)
{
	const struct record_facts *facts = &guest->facts;

	guests->by_domid[facts->domid] = guest;
	guest->ring = ring_map(guests->host, facts);
	guest->port = guest->ring ? xenevtchn_bind_interdomain(guests->channels, facts->domid,
							       facts->console_port) :
				    -1;
	if (guest->port >= 0)
		guests->domid_by_port[guest->port] = facts->domid;
}

void guests_watch(struct chaosd *daemon, const struct record_facts *facts)
{
	struct guests *guests = daemon->guests;
	struct watched *guest;
	xc_domaininfo_t info;
	bool exists;

	/* If it ends after this look, its notice waits for the lock and finds it watched. */
	pthread_mutex_lock(&guests->lock);
	exists = reap_find_domain(daemon->host, facts, &info) > 0 &&
		 !(info.flags & XEN_DOMINF_dying);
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

	if (!exists || (info.flags & XEN_DOMINF_shutdown))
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

static void domain_ended(struct chaosd *daemon, const struct noxs_ended *notice)
{
	struct guests *guests = daemon->guests;
	char token[UUID_SIZE] = "";
	struct watched *guest;
	xc_domaininfo_t info;

	pthread_mutex_lock(&guests->lock);
	guest = guests->by_domid[notice->domid];
	if (guest) {
		memcpy(token, guest->facts.token, sizeof(token));
		/* Xen has the last word, as the notice may be about an earlier domain. */
		if (!reap_find_domain(daemon->host, &guest->facts, &info) ||
		    (info.flags & XEN_DOMINF_dying))
			forget(guests, guest);
	}
	pthread_mutex_unlock(&guests->lock);

	if (token[0])
		reaper_submit(daemon->reaper, token);
	else if (notice->how & NOXS_ENDED_DESTROYED)
		pools_domain_destroyed(daemon->pools, notice->domid);
}

static void read_notices(struct chaosd *daemon)
{
	struct noxs_ended notices[NOTICE_BATCH];
	ssize_t size = read(daemon->guests->notices, notices, sizeof(notices));

	for (ssize_t i = 0; i < size / (ssize_t)sizeof(*notices); i++)
		domain_ended(daemon, &notices[i]);
}

void guests_serve(struct chaosd *daemon, int stop)
{
	struct guests *guests = daemon->guests;
	struct pollfd sources[] = {
		{ .fd = stop, .events = POLLIN },
		{ .fd = guests->notices, .events = POLLIN },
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
			read_notices(daemon);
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
	close_fd(&guests->notices);
	xenevtchn_close(guests->channels);
	free(guests);
}
