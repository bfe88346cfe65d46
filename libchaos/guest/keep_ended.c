// SPDX-License-Identifier: BSD-2-Clause
#include "guest/keep_ended.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "xen/ring.h"
#include "xen/domain.h"
#include "guest/reap.h"
#include "state/record_config.h"
#include "store/store.h"

#define SUFFIX_MAX 6 /* "-32751" */

static void name_remnant(char name[CONFIG_NAME_MAX + 1], const char *guest, uint32_t domid)
{
	int length = strnlen(guest, CONFIG_NAME_MAX - SUFFIX_MAX);

	/* Never in the middle of a character. */
	while ((guest[length] & 0xc0) == 0x80)
		length--;
	snprintf(name, CONFIG_NAME_MAX + 1, "%.*s-%u", length, guest, (uint16_t)domid);
}

/* One that the operator has renamed is theirs. */
static void drop_earlier(struct chaos_host *host, const struct record_facts *guest)
{
	char uuid[UUID_SIZE], suffix[16];
	struct record earlier;
	xc_domaininfo_t info;
	const char *end;

	if (!guest->remnant_domid ||
	    xc_domain_getinfo_single(host->xen, guest->remnant_domid, &info))
		return;
	uuid_to_text(uuid, info.handle);
	if (record_open(&earlier, host->run, FOLDER_UUIDS, uuid, RECORD_WAIT))
		return;
	snprintf(suffix, sizeof(suffix), "-%u", guest->remnant_domid);
	end = strrchr(earlier.facts.name, '-');
	if (earlier.facts.is_remnant && end && !strcmp(end, suffix))
		reap_destroy(host, &earlier, NULL);
	record_close(&earlier);
}

static int describe(struct record *remnant, const struct record *guest, struct chaos_error *error)
{
	struct chaos_config *config = record_config(guest, error), kept;
	struct record_facts *facts = &remnant->facts, fresh = *facts;
	int result;

	if (!config)
		return -1;
	*facts = guest->facts;
	facts->config_offset = fresh.config_offset;
	facts->is_remnant = true;
	facts->phase = CHAOS_PHASE_ENDED;
	facts->remnant_domid = 0;
	facts->predecessor[0] = '\0';
	memcpy(facts->token, fresh.token, UUID_SIZE);
	memcpy(facts->uuid, fresh.token, UUID_SIZE);
	memcpy(facts->lineage, fresh.token, UUID_SIZE);
	name_remnant(facts->name, guest->facts.name, facts->domid);

	kept = *config;
	kept.name = facts->name;
	kept.vif_count = kept.disk_count = 0;
	memcpy(kept.uuid, facts->uuid, UUID_SIZE);
	result = record_set_config(remnant, &kept, error);
	config_free(config);
	return result;
}

/* The new UUID is what takes the domain from the one record to the other. */
static int hand_over(struct chaos_host *host, struct record *remnant, struct chaos_error *error)
{
	const struct record_facts *facts = &remnant->facts;
	const struct store *store = store_of(facts);

	if (record_link(remnant, FOLDER_NAMES, facts->name) ||
	    record_link(remnant, FOLDER_UUIDS, facts->uuid))
		return record_failed(error);
	if (store->remove_devices(host, facts->domid))
		return error_errno(error, "cannot remove its back ends");
	if (domain_set_uuid(host, facts->domid, facts->uuid, error))
		return -1;
	if (store->rename)
		store->rename(host, facts);
	return record_commit(remnant) ? record_failed(error) : 0;
}

int remnant_keep(struct chaos_host *host, struct record *record, struct chaos_error *error)
{
	struct record remnant;
	int result;

	ring_collect(host, &record->facts);
	drop_earlier(host, &record->facts);
	record->facts.remnant_domid = record->facts.domid;
	if (record_save(record, NULL) || record_create(&remnant, host->run))
		return record_failed(error);
	result = describe(&remnant, record, error) || hand_over(host, &remnant, error) ? -1 : 0;
	if (result)
		reap_destroy(host, &remnant, NULL);
	record_close(&remnant);
	return result;
}
