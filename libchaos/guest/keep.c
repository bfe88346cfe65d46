// SPDX-License-Identifier: BSD-2-Clause
#include "guest/keep.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "device/device.h"
#include "device/disk.h"
#include "guest/ending.h"
#include "guest/reap.h"
#include "state/folders.h"
#include "state/record_config.h"
#include "store/store.h"
#include "xen/control.h"
#include "xen/domain.h"
#include "xen/ring.h"

#define SUFFIX_MAX 6 /* "-32751" */

static void name_kept(char name[CONFIG_NAME_MAX + 1], const char *guest, uint32_t domid)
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
	char suffix[16];
	struct record earlier;
	struct domain_info info;
	const char *end;

	/* After a try that failed, the id is the guest's own, and so is the lock. */
	if (!guest->kept_domid || guest->kept_domid == guest->domid ||
	    domain_get(host, guest->kept_domid, &info) <= 0 ||
	    record_open(&earlier, host->run, FOLDER_UUIDS, info.uuid, RECORD_WAIT))
		return;
	snprintf(suffix, sizeof(suffix), "-%u", guest->kept_domid);
	end = strrchr(earlier.facts.name, '-');
	if (earlier.facts.is_kept && end && !strcmp(end, suffix))
		reap_destroy(host, &earlier, NULL);
	record_close(&earlier);
}

static int describe(struct record *kept, const struct record *guest, struct chaos_error *error)
{
	cleanup_config struct chaos_config *config = record_config(guest, error);
	struct chaos_config renamed;
	struct record_facts *facts = &kept->facts, fresh = *facts;

	if (!config)
		return -1;
	*facts = guest->facts;
	facts->config_offset = fresh.config_offset;
	facts->has_update = false;
	facts->is_kept = true;
	facts->phase = CHAOS_PHASE_ENDED;
	facts->kept_domid = 0;
	facts->predecessor[0] = '\0';
	memcpy(facts->token, fresh.token, UUID_SIZE);
	memcpy(facts->uuid, fresh.token, UUID_SIZE);
	memcpy(facts->lineage, fresh.token, UUID_SIZE);
	name_kept(facts->name, guest->facts.name, facts->domid);

	for (const struct device_class *const *each = device_classes; *each; each++)
		while ((*each)->key && (*each)->count(config))
			config_remove_item(config, (*each)->key, 0);
	renamed = *config;
	renamed.name = facts->name;
	memcpy(renamed.uuid, facts->uuid, UUID_SIZE);
	return record_set_config(kept, &renamed, error);
}

/* The new UUID is what takes the domain from the one record to the other. */
static int hand_over(struct chaos_host *host, struct record *kept, struct chaos_error *error)
{
	const struct record_facts *facts = &kept->facts;
	const struct store *store = store_of(facts);

	if (record_link(kept, FOLDER_NAMES, facts->name) ||
	    record_link(kept, FOLDER_UUIDS, facts->uuid))
		return record_failed(error);
	if (store->remove_devices(host, facts->domid))
		return error_errno(error, "cannot remove its back ends");
	disks_await_limits(facts);
	if (domain_set_uuid(host, facts->domid, facts->uuid, error))
		return -1;
	if (store->rename)
		store->rename(host, facts);
	return record_commit(kept) ? record_failed(error) : 0;
}

int keep_ended_domain(struct chaos_host *host, struct record *record, struct chaos_error *error)
{
	struct record kept;
	int result;

	ring_collect(host, &record->facts);
	ending_tear_down(host, record, NULL);
	drop_earlier(host, &record->facts);
	record->facts.kept_domid = record->facts.domid;
	if (record_save(record, NULL) || record_create(&kept, host->run))
		return record_failed(error);
	result = describe(&kept, record, error) || hand_over(host, &kept, error) ? -1 : 0;
	if (result)
		reap_destroy(host, &kept, NULL);
	record_close(&kept);
	return result;
}
