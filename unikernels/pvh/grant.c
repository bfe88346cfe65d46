// SPDX-License-Identifier: BSD-2-Clause
#include "pvh/grant.h"

#include <xen/memory.h>

#include "core/platform.h"
#include "core/power.h"
#include "pvh/pvh.h"

#define ENTRIES (PAGE_SIZE / sizeof(struct grant_entry_v1))

static struct grant_entry_v1 *table;
static grant_ref_t next = GNTTAB_NR_RESERVED_ENTRIES;

static void map_table(void)
{
	long error;

	table = platform_spare_page();
	error = pvh_place_page(XENMAPSPACE_grant_table, 0, table);
	if (error)
		panic("cannot map the grant table: error %ld", error);
}

static grant_ref_t grant(domid_t remote, const void *page, uint16_t flags)
{
	if (!table)
		map_table();
	if (next == ENTRIES)
		panic("out of grants");
	table[next].domid = remote;
	table[next].frame = frame_of(page);
	xen_wmb();
	WRITE_ONCE(table[next].flags, GTF_permit_access | flags);
	return next++;
}

grant_ref_t grant_writable(domid_t remote, const void *page)
{
	return grant(remote, page, 0);
}

grant_ref_t grant_read_only(domid_t remote, const void *page)
{
	return grant(remote, page, GTF_readonly);
}
