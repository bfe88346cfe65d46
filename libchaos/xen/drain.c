// SPDX-License-Identifier: BSD-2-Clause
#include "xen/drain.h"

#include <sys/mman.h>
#include <unistd.h>
#include <xenctrl.h>
#include <xenforeignmemory.h>

#include "xen/dying.h"

#define GRANTS_MS 1000
#define DOMAIN_MS 30000
#define LOOK_US 1000

bool drain_is_needed(const struct record_facts *facts, const struct chaos_config *config)
{
	for (uint32_t i = 0; i < config->disk_count; i++)
		if (config->disks[i].writable)
			return facts->store == CHAOS_STORE_XENSTORE;
	return false;
}

/* Xen sets these flags while a grant is mapped. The first two are the console's and the store's. */
static bool any_is_mapped(const volatile grant_entry_v1_t *grants, size_t count)
{
	for (size_t i = GNTTAB_RESERVED_XENSTORE + 1; i < count; i++)
		if (grants[i].flags & (GTF_reading | GTF_writing))
			return true;
	return false;
}

/* domain_create() allows only version 1 of the grant table. */
bool drain_await_grants(struct chaos_host *host, uint32_t domid)
{
	int64_t deadline_ms = monotonic_ms() + GRANTS_MS;
	struct gnttab_query_size size = { .dom = domid };
	xenforeignmemory_resource_handle *table;
	void *grants = NULL;
	bool is_busy;

	if (xc_gnttab_query_size(host->xen, &size) || size.status != GNTST_okay)
		return false;
	table = xenforeignmemory_map_resource(host->memory, domid, XENMEM_resource_grant_table,
					      XENMEM_resource_grant_table_id_shared, 0,
					      size.nr_frames, &grants, PROT_READ | PROT_WRITE, 0);
	if (!table)
		return false;
	while ((is_busy = any_is_mapped(grants, size.nr_frames * XC_PAGE_SIZE /
							sizeof(grant_entry_v1_t))) &&
	       monotonic_ms() < deadline_ms)
		usleep(LOOK_US);
	xenforeignmemory_unmap_resource(host->memory, table);
	return !is_busy;
}

int drain_await_domain(struct chaos_host *host, const struct record_facts *facts,
		       struct chaos_error *error)
{
	int64_t deadline_ms = monotonic_ms() + DOMAIN_MS;
	struct domain_info info;

	dying_make_room(host, DYING_ALL_PAGES);
	while (domain_find(host, facts, &info)) {
		if (monotonic_ms() >= deadline_ms)
			return error_set(error, CHAOS_ERROR_TIMEOUT,
					 "its disks were still busy %d s after it was destroyed",
					 DOMAIN_MS / 1000);
		usleep(LOOK_US);
	}
	return 0;
}
