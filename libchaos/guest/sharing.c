// SPDX-License-Identifier: BSD-2-Clause
#include "guest/sharing.h"

#include <sys/param.h>

#include "base/error.h"
#include "state/lease.h"
#include "state/record_config.h"
#include "xen/control.h"
#include "xen/snapshot.h"

/* Each try that fails has lost the memory to another domain. */
#define TRIES 256

uint32_t sharing_private_mib(const struct chaos_config *config, uint32_t mib)
{
	return MIN(config->private_mib ?: UINT32_MAX, mib);
}

static uint64_t size_of(const struct domain_info *info)
{
	return info->pages + info->shared_pages;
}

/* One that may write all it has must never be stopped, not even while its balloon grows. */
static uint64_t allowance(const struct domain_info *info, uint32_t mib, uint32_t private_mib)
{
	uint64_t all = MAX(domain_limit_of(mib), size_of(info));

	if (!private_mib)
		return all;
	return private_mib < mib ? private_mib * PAGES_PER_MIB :
				   MIN(all, domain_limit_of(private_mib));
}

static int look(struct chaos_host *host, const struct record *record, struct domain_info *info,
		struct chaos_error *error)
{
	if (domain_get(host, record->facts.domid, info) <= 0)
		return error_errno(error, "cannot ask Xen about the guest's memory");
	return 0;
}

int sharing_reserve(struct chaos_host *host, struct record *record, uint64_t pages,
		    enum room_user user, struct chaos_error *error)
{
	struct domain_info info;

	if (!record->facts.shares) {
		record->facts.shares = true;
		if (record_save(record, NULL))
			return record_failed(error);
	}
	for (int try = 0; try < TRIES; try++) {
		if (look(host, record, &info, error))
			return -1;
		if (pages > info.pages + info.claimed_pages &&
		    room_make(host, pages - info.pages - info.claimed_pages, user, error))
			return -1;
		record->facts.shared_pages = info.shared_pages;
		if (!snapshot_reserve(host, info.id, pages))
			return 0;
		if (errno != ENOMEM)
			break;
	}
	return error_errno(error, "Xen cannot set memory aside for the guest");
}

int sharing_set_size(struct chaos_host *host, struct record *record, uint32_t mib,
		     uint32_t private_mib, enum room_user user, struct chaos_error *error)
{
	struct domain_info info;
	uint64_t pages, wanted = mib * PAGES_PER_MIB;

	if (!record->facts.shares)
		return room_set_size(host, record->facts.domid, mib, user, error);
	if (look(host, record, &info, error))
		return -1;
	pages = allowance(&info, mib, private_mib);
	/* What a balloon gives is private, and the guest would be stopped at its next write. */
	if (wanted > size_of(&info) + PAGES_PER_MIB && wanted - info.shared_pages >= pages)
		return error_invalid(error,
				     "to grow to %u MiB it needs more than its private_memory of "
				     "%u MiB, as new memory is private",
				     mib, private_mib);
	if (sharing_reserve(host, record, pages, user, error))
		return -1;
	return domain_limit_memory(host, info.id, mib, error);
}

int sharing_begin_loan(struct chaos_host *host, struct record *record,
		       const struct chaos_config *config, struct chaos_error *error)
{
	struct domain_info info;

	if (look(host, record, &info, error))
		return -1;
	return sharing_reserve(host, record,
			       info.pages +
				       allowance(&info, config->memory_mib, config->private_mib),
			       ROOM_FOR_GUEST, error);
}

static int settle(struct chaos_host *host, struct record *record, const struct domain_info *info)
{
	cleanup_config struct chaos_config *config = record_config(record, NULL);
	uint64_t pages;

	if (!config)
		return -1;
	pages = allowance(info, config->memory_mib, config->private_mib);
	/* If it was sealed only in part, it keeps the rest beside what it may write. */
	if (config->tenant[0] && info->shared_pages)
		return info->pages < pages && pages < info->pages + info->claimed_pages ?
			       snapshot_reserve(host, info->id, pages) :
			       0;
	if (snapshot_unshare(host, info->id))
		return errno == ENOSPC ? 0 : -1;
	record->facts.shares = false;
	if (record_save(record, NULL))
		return -1;
	room_set_size(host, info->id, config->memory_mib, ROOM_FOR_GUEST, NULL);
	return 0;
}

int sharing_end_loan(struct chaos_host *host, const char *token, enum record_lock lock)
{
	cleanup_record struct record record = RECORD_CLOSED;
	struct domain_info info;
	int found;

	if (record_open(&record, host->run, FOLDER_DOMAINS, token, lock))
		return errno == ENOENT ? 0 : -1;
	errno = EWOULDBLOCK;
	if (lease_is_held(&record))
		return -1;
	found = record.facts.shares ? domain_find_alive(host, &record.facts, &info) : 0;
	return found > 0 ? settle(host, &record, &info) : found;
}

bool sharing_was_exhausted(struct chaos_host *host, const struct record_facts *facts,
			   struct chaos_error *why)
{
	uint64_t pages = 0;
	int flags = facts->shares ? snapshot_status(host, facts->domid, &pages) : -1;

	if (flags < 0 || !(flags & NOXS_SNAPSHOT_EXHAUSTED))
		return false;
	error_set(why, CHAOS_ERROR_NO_MEMORY, "it wrote more than its private_memory of %llu MiB",
		  pages / PAGES_PER_MIB);
	return true;
}
