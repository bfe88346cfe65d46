// SPDX-License-Identifier: BSD-2-Clause
#include "pvh/grant.h"

#include <xen/memory.h>

#include "core/platform.h"
#include "core/power.h"
#include "pvh/pvh.h"

#define ENTRIES (PAGE_SIZE / sizeof(struct grant_entry_v1))
#define IN_USE (GTF_reading | GTF_writing)

static struct grant_entry_v1 *table;
static bool mapped;
static grant_ref_t next = GNTTAB_NR_RESERVED_ENTRIES;

static void map_table(void)
{
	long error;

	if (!table)
		table = platform_spare_page();
	error = pvh_place_page(XENMAPSPACE_grant_table, 0, table);
	if (error)
		panic("cannot map the grant table: error %ld", error);
	mapped = true;
}

/* Going round puts off the reuse of a revoked entry for as long as can be. */
static grant_ref_t find_free_entry(void)
{
	for (size_t tries = 0; tries < ENTRIES; tries++) {
		grant_ref_t ref = next;

		next = ref + 1 < ENTRIES ? ref + 1 : GNTTAB_NR_RESERVED_ENTRIES;
		if (!READ_ONCE(table[ref].flags))
			return ref;
	}
	panic("out of grants");
}

static grant_ref_t grant(domid_t remote, const void *page, uint16_t flags)
{
	grant_ref_t ref;

	if (!mapped)
		map_table();
	ref = find_free_entry();
	table[ref].domid = remote;
	table[ref].frame = frame_of(page);
	xen_wmb();
	WRITE_ONCE(table[ref].flags, GTF_permit_access | flags);
	return ref;
}

grant_ref_t grant_writable(domid_t remote, const void *page)
{
	return grant(remote, page, 0);
}

grant_ref_t grant_read_only(domid_t remote, const void *page)
{
	return grant(remote, page, GTF_readonly);
}

/* Xen clears the remaining flags when the other domain lets go, which frees the entry. */
bool grant_revoke(grant_ref_t ref)
{
	return !__atomic_and_fetch(&table[ref].flags, IN_USE, __ATOMIC_SEQ_CST);
}

void grant_resume(void)
{
	mapped = false;
}
