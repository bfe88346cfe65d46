// SPDX-License-Identifier: BSD-2-Clause
/* Finding and listing guests. Xen says what exists, and the records say what it is called. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/system.h"
#include "api/guest.h"
#include "guest/phase.h"
#include "guest/reap.h"
#include "xen/domain.h"
#include "state/lease.h"
#include "state/record_config.h"
#include "store/xenstore/foreign.h"

#define DOM0_NAME "Domain-0"

static enum chaos_state state_of(const xc_domaininfo_t *info)
{
	if (info->flags & XEN_DOMINF_shutdown)
		return dominfo_shutdown_reason(info) == SHUTDOWN_crash ? CHAOS_STATE_CRASHED :
									 CHAOS_STATE_SHUTDOWN;
	if (info->flags & XEN_DOMINF_paused)
		return CHAOS_STATE_PAUSED;
	return info->flags & XEN_DOMINF_running ? CHAOS_STATE_RUNNING : CHAOS_STATE_BLOCKED;
}

/* Those below return 1 for a guest, 0 for no domain or one that is no guest, and -1 with errno. */

/*
 * An arrival that awaits its source's commit is left out. An operator who saw it would destroy
 * the source's copy, and this one may yet go too.
 */
static int describe_ours(const struct record *record, const xc_domaininfo_t *info,
			 struct guest_status *status)
{
	const struct record_facts *facts = &record->facts;

	status->facts = *facts;
	status->facts.phase = phase_now(record, info);
	if (facts->is_owed_resume && dominfo_shutdown_with(info, SHUTDOWN_suspend))
		status->state = CHAOS_STATE_PAUSED;
	return facts->started_ms || (facts->phase == CHAOS_PHASE_STARTING && lease_is_held(record));
}

/* A record goes after its domain, so one of ours that went since Xen was asked has none either. */
static int describe_foreign(struct chaos_host *host, struct guest_status *status)
{
	struct record_facts *facts = &status->facts;
	xc_domaininfo_t now;
	int found = domain_find(host, facts, &now);

	if (found <= 0 || (now.flags & XEN_DOMINF_dying))
		return found < 0 ? -1 : 0;
	foreign_name_of(host, facts->domid, facts->name);
	return 1;
}

static int describe(struct chaos_host *host, const xc_domaininfo_t *info,
		    struct guest_status *status)
{
	struct record_facts *facts = &status->facts;
	struct record record;

	if (info->flags & XEN_DOMINF_dying)
		return 0;
	*status = (struct guest_status){
		.facts = { .domid = info->domain, .phase = phase_of_domain(info) },
		.state = state_of(info),
		.vcpus = info->nr_online_vcpus,
		.memory_kib = info->tot_pages * (XC_PAGE_SIZE / 1024),
		.cpu_ns = info->cpu_time,
	};
	uuid_to_text(facts->uuid, info->handle);
	if (!info->domain) {
		memcpy(facts->name, DOM0_NAME, sizeof(DOM0_NAME));
		return 1;
	}
	if (record_open(&record, host->run, FOLDER_UUIDS, facts->uuid, RECORD_PEEK)) {
		if (errno != ENOENT)
			return -1;
	} else if (record.facts.domid == info->domain) {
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

/* A guest that is between two domains keeps the id of the last. */
static struct guest_status between_domains(const struct record *record)
{
	struct guest_status status = { .facts = record->facts, .state = CHAOS_STATE_SHUTDOWN };

	status.facts.phase = CHAOS_PHASE_RESTARTING;
	return status;
}

struct id_search {
	int run;
	uint32_t domid;
	struct guest_status *status;
	bool found;
};

static void match_restarting(const char *token, void *context)
{
	struct id_search *search = context;
	struct record record;

	if (record_open(&record, search->run, FOLDER_RESTARTING, token, RECORD_PEEK))
		return;
	if (record.facts.domid == search->domid) {
		*search->status = between_domains(&record);
		search->found = true;
	}
	record_close(&record);
}

static int find_by_id(struct chaos_host *host, unsigned long domid, struct guest_status *status)
{
	struct id_search search = { host->run, domid, status, false };
	xc_domaininfo_t info;
	int found;

	if (domid >= DOMID_FIRST_RESERVED)
		return 0;
	if (xc_domain_getinfo_single(host->xen, domid, &info))
		found = errno == ESRCH ? 0 : -1;
	else
		found = describe(host, &info, status);
	if (!found)
		folder_visit(host->run, FOLDER_RESTARTING, match_restarting, &search);
	return search.found ? 1 : found;
}

static int find_ours(struct chaos_host *host, const char *name, enum record_lock lock,
		     struct guest_status *status)
{
	struct record record;
	xc_domaininfo_t info;
	int found = 0;

	if (record_open(&record, host->run, FOLDER_NAMES, name, lock))
		return errno == ENOENT ? 0 : -1;
	if (!record_is_pending(&record) || lease_is_held(&record))
		found = domain_find(host, &record.facts, &info);
	if (found > 0)
		found = describe(host, &info, status);
	/* Unless it is restarting, its creator was killed or another toolstack destroyed it. */
	if (!found && lock != RECORD_PEEK && reap_if_due(host, &record, NULL) == FATE_RESTART) {
		*status = between_domains(&record);
		found = 1;
	}
	record_close(&record);
	/* A rename that was cut short leaves the other name linked. */
	return found > 0 ? !strcmp(status->facts.name, name) : found;
}

static int find_by_name(struct chaos_host *host, const char *name, struct guest_status *status)
{
	/* The second waits for a create or a destroy, and the third for an arrival's hand-over. */
	static const enum record_lock locks[] = { RECORD_PEEK, RECORD_SEIZE, RECORD_WAIT };
	uint32_t domid;
	int found = 0;

	if (!strcmp(name, DOM0_NAME))
		return find_by_id(host, 0, status);
	if (config_check_name(name, NULL))
		return 0;
	for (size_t i = 0; !found && i < COUNT_OF(locks); i++)
		found = find_ours(host, name, locks[i], status);
	domid = found ? 0 : foreign_find(host, name);
	return domid ? find_by_id(host, domid, status) : found;
}

struct chaos_guest *chaos_guest_find(struct chaos_host *host, const char *name_or_id,
				     struct chaos_error *error)
{
	bool is_id = *name_or_id && !name_or_id[strspn(name_or_id, "0123456789")];
	struct chaos_guest *guest = guest_new(host, error);
	int found;

	if (!guest)
		return NULL;
	found = is_id ? find_by_id(host, strtoul(name_or_id, NULL, 10), &guest->status) :
			find_by_name(host, name_or_id, &guest->status);
	if (found > 0)
		return guest;
	if (found < 0 && errno == ETIMEDOUT && record_open_failed(error))
		error_prefix(error, "%.200s", name_or_id);
	else if (found < 0)
		error_errno(error, "cannot look up \"%.200s\"", name_or_id);
	else if (is_id)
		error_set(error, CHAOS_ERROR_NOT_FOUND, "no guest has the id %.20s", name_or_id);
	else
		error_set(error, CHAOS_ERROR_NOT_FOUND, "no guest is named \"%.200s\"", name_or_id);
	chaos_guest_free(guest);
	return NULL;
}

struct listing {
	struct chaos_host *host;
	struct chaos_guest **guests; /* always ends with NULL */
	size_t count;
	size_t room;
};

static int append(struct listing *listing, const struct guest_status *status)
{
	struct chaos_guest *guest;

	if (listing->count + 1 >= listing->room) {
		size_t room = 2 * listing->room + 16;
		void *larger = reallocarray(listing->guests, room, sizeof(struct chaos_guest *));

		if (!larger)
			return -1;
		listing->guests = larger;
		listing->room = room;
	}
	guest = guest_new(listing->host, NULL);
	listing->guests[listing->count] = guest;
	if (!guest)
		return -1;
	guest->status = *status;
	listing->guests[++listing->count] = NULL;
	return 0;
}

static int add_domain(const xc_domaininfo_t *info, void *context)
{
	struct listing *listing = context;
	struct guest_status status;
	int found = describe(listing->host, info, &status);

	return found > 0 ? append(listing, &status) : found;
}

static void add_restarting(const char *token, void *context)
{
	struct listing *listing = context;
	struct guest_status status;
	struct record record;

	if (record_open(&record, listing->host->run, FOLDER_RESTARTING, token, RECORD_PEEK))
		return;
	record_close(&record);
	for (size_t i = 0; i < listing->count; i++)
		if (!strcmp(listing->guests[i]->status.facts.lineage, record.facts.lineage))
			return;
	status = between_domains(&record);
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
	if (!domain_visit(host, add_domain, &listing) && listing.guests) {
		folder_visit(host->run, FOLDER_RESTARTING, add_restarting, &listing);
		qsort(listing.guests, listing.count, sizeof(struct chaos_guest *), by_id);
		return listing.guests;
	}
	error_errno(error, "cannot list the domains");
	chaos_guest_list_free(listing.guests);
	return NULL;
}

void chaos_guest_list_free(struct chaos_guest **guests)
{
	for (size_t i = 0; guests && guests[i]; i++)
		chaos_guest_free(guests[i]);
	free(guests);
}
