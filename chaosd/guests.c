// SPDX-License-Identifier: BSD-2-Clause
/* The guests that chaosd watches. Nothing under its lock waits for a disk or for xenstored. */
#include "metrics.h"

struct watched {
	struct record_facts facts;
	struct console *console; /* or NULL */
	bool has_ended;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct watched *by_domid[DOMID_FIRST_RESERVED];

/* These two need the lock. */
static void forget(struct watched *guest)
{
	if (guest->facts.store == CHAOS_STORE_XENSTORE)
		xenstore_notices_follow(&guest->facts, false);
	if (guest->console)
		consoles_detach(guest->console);
	mirror_note(&guest->facts, false);
	by_domid[guest->facts.domid] = NULL;
	metrics_count_guest(guest->facts.store, -1);
	free(guest);
}

static void attach(const struct record_facts *facts)
{
	struct watched *guest = malloc(sizeof(*guest));

	if (!guest) {
		service_log("%s: cannot watch the guest: out of memory", facts->name);
		return;
	}
	*guest = (struct watched){ .facts = *facts, .console = consoles_attach(facts) };
	by_domid[facts->domid] = guest;
	metrics_count_guest(facts->store, 1);
	if (facts->store == CHAOS_STORE_XENSTORE)
		xenstore_notices_follow(facts, true);
}

static bool is_ready(struct chaos_host *host, const struct record_facts *facts)
{
	int status = store_of(facts)->wait(host, facts, NOXS_STATUS_READY, 0);

	return status >= 0 && (status & NOXS_STATUS_READY);
}

void guests_watch(struct chaosd *daemon, const struct record_facts *facts)
{
	struct watched *guest;
	struct domain_info info;
	bool exists;

	/* If it ends after this look, its notice waits for the lock and finds it watched. */
	pthread_mutex_lock(&lock);
	exists = domain_find_alive(daemon->host, facts, &info) > 0;
	guest = by_domid[facts->domid];
	if (exists && (!guest || strcmp(guest->facts.token, facts->token) != 0 ||
		       guest->facts.started_ms < facts->started_ms)) {
		if (guest)
			forget(guest);
		attach(facts);
	}
	if (exists || !guest)
		mirror_note(facts, exists);
	pthread_mutex_unlock(&lock);

	if (!exists || info.is_shut_down || exit_deadline_ms(facts) ||
	    (facts->store == CHAOS_STORE_NOXS && !(facts->noted & NOTED_READY) &&
	     is_ready(daemon->host, facts)))
		reaper_submit(facts->token, facts->store);
	if (facts->shares)
		templates_sweep_later();
}

void guests_adopt(struct chaosd *daemon, const char *folder, const char *key)
{
	struct record record;

	if (record_open(&record, daemon->host->run, folder, key, RECORD_PEEK))
		return;
	/* Or the console's lock would be taken for each guest, only to find that out. */
	if (!logfile_is_due(&record))
		record.facts.noted &= ~NOTED_NEW_LOG;
	record_close(&record);
	/* One that is still being created or adopted is announced by whoever finishes that. */
	if (record.facts.started_ms && !record.facts.is_adopting)
		guests_watch(daemon, &record.facts);
}

void guests_announced(struct chaosd *daemon, const char *folder, const char *key)
{
	cleanup_record struct record record = RECORD_CLOSED;
	struct chaos_error error;

	if (record_open(&record, daemon->host->run, folder, key, RECORD_PEEK))
		return;
	/* This waits for the process that is taking it from xl, in case that is killed. */
	if (record.facts.is_adopting && reap_key(daemon->host, folder, key, &error) == REAP_FAILED)
		service_log("%s: %s", record.facts.name, error.message);
	guests_adopt(daemon, folder, key);
}

void guests_adopt_id(struct chaosd *daemon, uint32_t domid)
{
	struct domain_info info;

	if (domid && domain_get(daemon->host, domid, &info) > 0)
		guests_adopt(daemon, FOLDER_UUIDS, info.uuid);
}

/* With `only_if_ended`, a guest that runs on, or is known to have ended, is left alone. */
static bool look_at(struct chaosd *daemon, uint32_t domid, bool only_if_ended)
{
	enum chaos_store store = CHAOS_STORE_FOREIGN;
	char token[UUID_SIZE] = "";
	struct watched *guest;
	struct domain_info info;

	pthread_mutex_lock(&lock);
	guest = by_domid[domid];
	if (guest) {
		/* Xen has the last word, as a notice may be about an earlier domain. */
		int found = domain_find_alive(daemon->host, &guest->facts, &info);
		bool gone = !found;
		bool stopped = found > 0 && info.is_shut_down;

		if (!only_if_ended || gone || (stopped && !guest->has_ended))
			memcpy(token, guest->facts.token, sizeof(token));
		store = guest->facts.store;
		guest->has_ended = stopped && info.shutdown_code != SHUTDOWN_suspend;
		if (gone)
			forget(guest);
		else if (stopped)
			mirror_note(&guest->facts, true);
	}
	pthread_mutex_unlock(&lock);
	if (token[0])
		reaper_submit(token, store);
	return token[0];
}

void guests_look_at(struct chaosd *daemon, uint32_t domid, bool destroyed)
{
	if (!look_at(daemon, domid, false) && destroyed)
		pools_domain_destroyed(daemon->pools, domid);
}

void guests_look_at_all(struct chaosd *daemon)
{
	for (uint32_t domid = 1; domid < COUNT_OF(by_domid); domid++) {
		pthread_mutex_lock(&lock);
		while (domid + 1 < COUNT_OF(by_domid) && !by_domid[domid])
			domid++;
		pthread_mutex_unlock(&lock);
		look_at(daemon, domid, true);
	}
}

void guests_close(void)
{
	for (size_t domid = 0; domid < COUNT_OF(by_domid); domid++)
		if (by_domid[domid])
			forget(by_domid[domid]);
}
