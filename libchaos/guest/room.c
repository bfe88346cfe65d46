// SPDX-License-Identifier: BSD-2-Clause
#include "guest/room.h"

#include <errno.h>
#include <stdio.h>
#include <sys/param.h>

#include "base/error.h"
#include "guest/balloon.h"
#include "guest/templates.h"
#include "state/folders.h"
#include "xen/control.h"
#include "xen/dying.h"
#include "xen/machine.h"
#include "xen/numa.h"

/* Each try that fails has lost the memory to another domain, of which there may be many. */
#define TRIES 256

static int read_free(struct chaos_host *host, uint64_t *pages, struct chaos_error *error)
{
	struct machine machine;

	if (machine_read(host, &machine))
		return error_errno(error, "cannot ask Xen for its free memory");
	*pages = machine.free_pages;
	return 0;
}

/* The second look also sees what chaosd has just finished freeing. */
static int read_free_for(struct chaos_host *host, uint64_t wanted, uint64_t *pages,
			 struct chaos_error *error)
{
	if (read_free(host, pages, error))
		return -1;
	if (*pages >= wanted)
		return 0;
	dying_make_room(host, wanted);
	return read_free(host, pages, error);
}

struct tally {
	struct chaos_host *host;
	uint64_t pages;
};

static void count_shell(const char *token, void *context)
{
	struct tally *tally = context;
	struct record record;
	struct domain_info info;

	if (record_open(&record, tally->host->run, FOLDER_SHELLS, token, RECORD_PEEK))
		return;
	if (domain_find(tally->host, &record.facts, &info) > 0)
		tally->pages += info.pages + info.claimed_pages;
	record_close(&record);
}

int room_survey(struct chaos_host *host, struct room *room, struct chaos_error *error)
{
	struct tally shells = { host, 0 };
	uint64_t free_pages = 0;

	dying_make_room(host, DYING_ALL_PAGES);
	if (read_free(host, &free_pages, error))
		return -1;
	if (folder_visit(host->run, FOLDER_SHELLS, count_shell, &shells))
		return error_errno(error, "cannot list the shells");
	room->free_mib = free_pages / PAGES_PER_MIB;
	room->dom0_mib = balloon_spare_pages(host) / PAGES_PER_MIB;
	room->shells_mib = (shells.pages + templates_survey(host).idle) / PAGES_PER_MIB;
	room->total_mib = room->free_mib + room->dom0_mib + room->shells_mib;
	return 0;
}

static int refuse(uint64_t needed, uint64_t free_pages, uint64_t spare, struct chaos_error *error)
{
	char dom0[64] = "";

	if (spare)
		snprintf(dom0, sizeof(dom0), ", and Dom0 can spare %llu MiB",
			 spare / PAGES_PER_MIB);
	return error_set(error, CHAOS_ERROR_NO_MEMORY,
			 "not enough host memory: %llu MiB are needed, %sXen has %llu MiB free%s",
			 (needed + PAGES_PER_MIB - 1) / PAGES_PER_MIB, spare ? "" : "and ",
			 free_pages / PAGES_PER_MIB, dom0);
}

/* Dom0 gives first, or a host would lose its pools while Dom0 sat on memory that it never used. */
int room_make(struct chaos_host *host, uint64_t pages, enum room_user user,
	      struct chaos_error *error)
{
	uint64_t goal = pages + ROOM_RESERVE_PAGES, least = user == ROOM_FOR_GUEST ? pages : goal;
	uint64_t free_pages = 0, spare = 0;

	for (int try = 0; try < TRIES; try++) {
		bool has_yielded;

		if (read_free_for(host, goal, &free_pages, error))
			return -1;
		if (free_pages >= (try ? least : goal))
			return 0;
		spare = balloon_spare_pages(host);
		if (free_pages + spare < goal && templates_yield(host))
			continue;
		has_yielded =
			user == ROOM_FOR_GUEST && free_pages + spare < goal &&
			host->yield_shells(host->pools, pages - MIN(pages, spare), NUMA_ALL_NODES);
		if (!has_yielded && free_pages + spare < least)
			break;
		if (spare && balloon_until_free(host, goal, error))
			return free_pages >= least ? 0 : -1;
	}
	return refuse(least, free_pages, spare, error);
}

int room_keep_reserve(struct chaos_host *host, const struct flavour *flavour,
		      struct chaos_error *error)
{
	if (flavour->memory_mib == flavour->maxmem_mib)
		return 0;
	return room_make(host, 0, ROOM_FOR_GUEST, error);
}

int room_make_for(struct chaos_host *host, const struct flavour *flavour, uint32_t count,
		  enum room_user user, struct chaos_error *error)
{
	if (domain_check_flavour(host, flavour, error))
		return -1;
	return count ? room_make(host, domain_pages_to_build(flavour, count), user, error) : 0;
}

/* Xen gives EINVAL if the domain has grown that far meanwhile. */
int room_claim(struct chaos_host *host, uint32_t domid, uint64_t held, uint64_t total,
	       enum room_user user, struct chaos_error *error)
{
	for (int try = 0; try < TRIES; try++) {
		if (room_make(host, total - held, user, error))
			return -1;
		if (!domain_claim_pages(host, domid, total) || errno == EINVAL)
			return 0;
		if (errno != ENOMEM)
			break;
	}
	return error_errno(error, "Xen cannot set memory aside for the guest");
}

/* A little short, so that the guest uses it up. */
static uint64_t claim_for(uint32_t mib)
{
	return (mib - 1) * PAGES_PER_MIB;
}

static int apply_size(struct chaos_host *host, const struct domain_info *info, uint32_t mib,
		      enum room_user user, struct chaos_error *error)
{
	uint64_t claim = claim_for(mib);

	if (info->claimed_pages && domain_claim_pages(host, info->id, 0))
		return error_errno(error, "cannot set the memory limit");
	if (domain_limit_memory(host, info->id, mib, error) ||
	    (info->pages < claim && room_claim(host, info->id, info->pages, claim, user, error)))
		return -1;
	return info->is_hvm ? domain_back_memory(host, info->id, mib, error) : 0;
}

int room_set_size(struct chaos_host *host, uint32_t domid, uint32_t mib, enum room_user user,
		  struct chaos_error *error)
{
	uint64_t pages = claim_for(mib), promised;
	struct domain_info info;

	if (domain_get(host, domid, &info) <= 0)
		return error_errno(error, "cannot ask Xen about the guest's memory");
	promised = info.pages + info.claimed_pages;
	if (pages > promised && room_make(host, pages - promised, user, error))
		return -1;
	if (!apply_size(host, &info, mib, user, error))
		return 0;
	domain_claim_pages(host, domid, 0);
	domain_limit_pages(host, domid, info.max_pages);
	if (info.claimed_pages)
		domain_claim_pages(host, domid, promised);
	return -1;
}
