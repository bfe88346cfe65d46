// SPDX-License-Identifier: BSD-2-Clause
/* Finding and listing guests. Xen says what exists, and the records say what it is called. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "api/guest.h"
#include "base/cleanup.h"
#include "base/error.h"
#include "base/host.h"
#include "base/system.h"
#include "base/uuid.h"
#include "base/vector.h"
#include "guest/phase.h"
#include "guest/reap.h"
#include "state/folders.h"
#include "state/lease.h"
#include "state/record_config.h"
#include "store/xenstore/foreign.h"
#include "xen/domain.h"

#define DOM0_NAME "Domain-0"

static enum chaos_state state_of(const struct domain_info *info)
{
	if (info->is_shut_down)
		return info->shutdown_code == SHUTDOWN_crash ? CHAOS_STATE_CRASHED :
							       CHAOS_STATE_SHUTDOWN;
	if (info->is_paused)
		return CHAOS_STATE_PAUSED;
	return info->is_running ? CHAOS_STATE_RUNNING : CHAOS_STATE_BLOCKED;
}

/* Those below return 1 for a guest, 0 for no domain or one that is no guest, and -1 with errno. */

/*
 * An arrival that awaits its source's commit is left out. An operator who saw it would destroy
 * the source's copy, and this one may yet go too.
 */
static int describe_ours(const struct record *record, const struct domain_info *info,
			 struct guest_status *status)
{
	const struct record_facts *facts = &record->facts;

	if (facts->noted & NOTED_RETIRED)
		return 0;
	status->facts = *facts;
	status->facts.phase = phase_now(record, info);
	if (facts->is_owed_resume && info->shutdown_code == SHUTDOWN_suspend)
		status->state = CHAOS_STATE_PAUSED;
	return facts->started_ms || (facts->phase == CHAOS_PHASE_STARTING && lease_is_held(record));
}

/* A record goes after its domain, so one of ours that went since Xen was asked has none either. */
static int describe_foreign(struct chaos_host *host, struct guest_status *status)
{
	struct record_facts *facts = &status->facts;
	struct domain_info now;
	int found = domain_find_alive(host, facts, &now);

	if (found <= 0)
		return found;
	foreign_name_of(host, facts->domid, facts->name);
	return 1;
}

static int describe(struct chaos_host *host, const struct domain_info *info,
		    struct guest_status *status)
{
	struct record_facts *facts = &status->facts;
	struct record record;

	if (info->is_dying)
		return 0;
	*status = (struct guest_status){
		.facts = { .domid = info->id, .phase = phase_of_domain(info) },
		.state = state_of(info),
		.vcpus = info->online_vcpus,
		.memory_kib = (info->pages + info->shared_pages) * KIB_PER_PAGE,
		.shared_kib = info->shared_pages * KIB_PER_PAGE,
		.cpu_ns = info->cpu_ns,
	};
	memcpy(facts->uuid, info->uuid, UUID_SIZE);
	if (!info->id) {
		memcpy(facts->name, DOM0_NAME, sizeof(DOM0_NAME));
		return 1;
	}
	if (record_open(&record, host->run, FOLDER_UUIDS, facts->uuid, RECORD_PEEK)) {
		if (errno != ENOENT)
			return -1;
	} else if (record.facts.domid == info->id) {
		int found = describe_ours(&record, info, status);

		record_close(&record);
		return found;
	}
	/* Another toolstack may have given its guest the UUID of one of ours. */
	record_close(&record);
	/* A shell's UUID is its token. */
	if (!record_open(&record, host->run, FOLDER_DOMAINS, facts->uuid, RECORD_PEEK)) {
		record_close(&record);
		return 0;
	}
	return errno == ENOENT ? describe_foreign(host, status) : -1;
}

/* The guests that have no domain. */
static const char *const domainless[] = { FOLDER_RESTARTING, FOLDER_RETAINED };

/* Such a guest keeps the id of the last. */
static struct guest_status without_domain(const struct record *record)
{
	struct guest_status status = { .facts = record->facts, .state = CHAOS_STATE_SHUTDOWN };

	status.facts.phase = record->facts.is_retained ? CHAOS_PHASE_ENDED : CHAOS_PHASE_RESTARTING;
	return status;
}

struct id_search {
	int run;
	uint32_t domid;
	struct guest_status *status;
	bool found;
};

static void match_domainless(const char *token, void *context)
{
	struct id_search *search = context;
	struct record record;

	if (record_open(&record, search->run, FOLDER_DOMAINS, token, RECORD_PEEK))
		return;
	if (record.facts.domid == search->domid) {
		*search->status = without_domain(&record);
		search->found = true;
	}
	record_close(&record);
}

static int find_by_id(struct chaos_host *host, unsigned long domid, struct guest_status *status)
{
	struct id_search search = { host->run, domid, status, false };
	struct domain_info info;
	int found;

	if (domid >= DOMID_FIRST_RESERVED)
		return 0;
	found = domain_get(host, domid, &info);
	if (found > 0)
		found = describe(host, &info, status);
	for (size_t i = 0; !found && i < COUNT_OF(domainless); i++)
		folder_visit(host->run, domainless[i], match_domainless, &search);
	return search.found ? 1 : found;
}

/* One that restarts is leased while its bootloader runs. */
static bool stays_without_domain(struct chaos_host *host, struct record *record)
{
	if (lease_is_held(record))
		return record_has_link(record, FOLDER_RESTARTING, record->facts.token);
	return reap_if_due(host, record, NULL) == REAP_RESTART ||
	       (record->facts.is_retained && !record_is_pending(record) &&
		record_has_link(record, FOLDER_RETAINED, record->facts.token));
}

static int find_ours(struct chaos_host *host, const char *folder, const char *key,
		     enum record_lock lock, struct guest_status *status)
{
	struct record record;
	struct domain_info info;
	int found = 0;

	if (record_open(&record, host->run, folder, key, lock))
		return errno == ENOENT ? 0 : -1;
	if (!record_is_pending(&record) || lease_is_held(&record))
		found = domain_find(host, &record.facts, &info);
	if (found > 0)
		found = describe(host, &info, status);
	/* Unless it is such a guest, its creator was killed or another toolstack destroyed it. */
	if (!found && lock != RECORD_PEEK && stays_without_domain(host, &record)) {
		*status = without_domain(&record);
		found = 1;
	}
	record_close(&record);
	/* A rename that was cut short leaves the other name linked. */
	return found > 0 && !strcmp(folder, FOLDER_NAMES) ? !strcmp(status->facts.name, key) :
							    found;
}

static int find_by_key(struct chaos_host *host, const char *folder, const char *key,
		       struct guest_status *status)
{
	/* The second waits for a create or a destroy, and the third for an arrival's hand-over. */
	static const enum record_lock locks[] = { RECORD_PEEK, RECORD_SEIZE, RECORD_WAIT };
	int found = 0;

	for (size_t i = 0; !found && i < COUNT_OF(locks); i++)
		found = find_ours(host, folder, key, locks[i], status);
	return found;
}

static int find_by_name(struct chaos_host *host, const char *name, struct guest_status *status)
{
	uint32_t domid;
	int found;

	if (!strcmp(name, DOM0_NAME))
		return find_by_id(host, 0, status);
	if (config_check_name(name, NULL))
		return 0;
	found = find_by_key(host, FOLDER_NAMES, name, status);
	domid = found ? 0 : foreign_find(host, name);
	return domid ? find_by_id(host, domid, status) : found;
}

static int find_by_uuid(struct chaos_host *host, const char *text, struct guest_status *status)
{
	char uuid[UUID_SIZE] = "";
	struct domain_info info;
	int found;

	if (strlen(text) != UUID_SIZE - 1 || text[strspn(text, "0123456789abcdefABCDEF-")])
		return 0;
	for (size_t i = 0; text[i]; i++)
		uuid[i] = text[i] | ('a' - 'A'); /* Digits and "-" have that bit already. */
	found = find_by_key(host, FOLDER_UUIDS, uuid, status);
	if (found)
		return found;
	found = domain_find_uuid(host, uuid, &info);
	return found > 0 ? find_by_id(host, info.id, status) : found;
}

static int find_by_number(struct chaos_host *host, const char *id, struct guest_status *status)
{
	return find_by_id(host, strtoul(id, NULL, 10), status);
}

/* `absence` is the start of the message for no such guest. */
static struct chaos_guest *find(struct chaos_host *host, const char *key,
				int (*search)(struct chaos_host *, const char *,
					      struct guest_status *),
				const char *absence, struct chaos_error *error)
{
	cleanup_free struct chaos_guest *guest = guest_new(host, error);
	const char *quote = search == find_by_number ? "" : "\"";
	int found;

	if (!guest)
		return NULL;
	found = search(host, key, &guest->status);
	if (found > 0)
		return take_pointer(guest);
	if (found < 0 && errno == ETIMEDOUT && record_open_failed(error))
		error_prefix(error, "%.200s", key);
	else if (found < 0)
		error_errno(error, "cannot look up \"%.200s\"", key);
	else
		error_set(error, CHAOS_ERROR_NOT_FOUND, "%s %s%.200s%s", absence, quote, key,
			  quote);
	return NULL;
}

struct chaos_guest *chaos_guest_find(struct chaos_host *host, const char *name_or_id,
				     struct chaos_error *error)
{
	if (*name_or_id && !name_or_id[strspn(name_or_id, "0123456789")])
		return find(host, name_or_id, find_by_number, "no guest has the id", error);
	return find(host, name_or_id, find_by_name, "no guest is named", error);
}

struct chaos_guest *chaos_guest_find_uuid(struct chaos_host *host, const char *uuid,
					  struct chaos_error *error)
{
	return find(host, uuid, find_by_uuid, "no guest has the UUID", error);
}

struct chaos_guest *chaos_guest_refresh(const struct chaos_guest *guest, struct chaos_error *error)
{
	struct chaos_error failure = { .code = CHAOS_ERROR_NOT_FOUND };
	cleanup_free struct chaos_guest *now =
		chaos_guest_find_uuid(guest->host, chaos_guest_uuid(guest), &failure);

	if (now && !strcmp(now->status.facts.lineage, guest->status.facts.lineage))
		return take_pointer(now);
	error_set(error, failure.code, "%s",
		  failure.code == CHAOS_ERROR_NOT_FOUND ? "the guest no longer exists" :
							  failure.message);
	guest_blame(guest, true, error);
	return NULL;
}

struct listing {
	struct chaos_host *host;
	struct vector guests;
};

static int append(struct listing *listing, const struct guest_status *status)
{
	struct chaos_guest *guest = guest_new(listing->host, NULL);

	if (!guest || vector_add(&listing->guests, &guest, sizeof(void *))) {
		free(guest);
		return -1;
	}
	guest->status = *status;
	return 0;
}

static int add_domain(const struct domain_info *info, void *context)
{
	struct listing *listing = context;
	struct guest_status status;
	int found = describe(listing->host, info, &status);

	return found > 0 ? append(listing, &status) : found;
}

static void add_domainless(const char *token, void *context)
{
	struct listing *listing = context;
	struct guest_status status;
	struct record record;

	if (record_open(&record, listing->host->run, FOLDER_DOMAINS, token, RECORD_PEEK))
		return;
	record_close(&record);
	for (struct chaos_guest **guest = listing->guests.items; *guest; guest++)
		if (!strcmp((*guest)->status.facts.lineage, record.facts.lineage))
			return;
	status = without_domain(&record);
	append(listing, &status);
}

static int by_id(const void *left, const void *right)
{
	const struct chaos_guest *const *a = left, *const *b = right;

	return (int)chaos_guest_id(*a) - (int)chaos_guest_id(*b);
}

struct chaos_guest **chaos_guest_list(struct chaos_host *host, struct chaos_error *error)
{
	struct listing listing = { .host = host };

	/* There is always Domain-0, so success never leaves the array NULL. */
	if (!domain_visit(host, add_domain, &listing) && listing.guests.items) {
		for (size_t i = 0; i < COUNT_OF(domainless); i++)
			folder_visit(host->run, domainless[i], add_domainless, &listing);
		qsort(listing.guests.items, listing.guests.count, sizeof(struct chaos_guest *),
		      by_id);
		return listing.guests.items;
	}
	error_errno(error, "cannot list the domains");
	chaos_guest_list_free(listing.guests.items);
	return NULL;
}

void chaos_guest_list_free(struct chaos_guest **guests)
{
	for (size_t i = 0; guests && guests[i]; i++)
		chaos_guest_free(guests[i]);
	free(guests);
}
