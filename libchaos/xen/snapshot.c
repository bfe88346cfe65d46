// SPDX-License-Identifier: BSD-2-Clause
#include "xen/snapshot.h"

#include <sys/mman.h>
#include <xenctrl.h>
#include <xenforeignmemory.h>

#include "xen/layout.h"
#include "xen/machine.h"

static int call(struct chaos_host *host, unsigned int operation, struct noxs_op_snapshot *request)
{
	return machine_call(host, operation, request, sizeof(*request));
}

static int call_with(struct chaos_host *host, unsigned int operation, uint32_t domid,
		     uint32_t other)
{
	struct noxs_op_snapshot request = { domid, other, .flags = NOXS_SNAPSHOT_IN_STEPS };
	int result;

	while ((result = call(host, operation, &request)) > 0)
		machine_give_way(host);
	return result;
}

/* No domain has that id. */
bool snapshots_are_supported(struct chaos_host *host)
{
	return snapshot_status(host, DOMID_INVALID, NULL) < 0 && errno == ESRCH;
}

int snapshot_reserve(struct chaos_host *host, uint32_t domid, uint64_t pages)
{
	return call(host, NOXS_OP_RESERVE,
		    &(struct noxs_op_snapshot){ .domid = domid, .pages = pages });
}

/* The frames that it has ballooned out just fail. */
static int touch(struct chaos_host *host, uint32_t domid, uint64_t first)
{
	xen_pfn_t frames[PAGES_PER_MIB];
	int failures[PAGES_PER_MIB];
	void *pages;

	for (size_t i = 0; i < PAGES_PER_MIB; i++)
		frames[i] = first + i;
	pages = xenforeignmemory_map(host->memory, domid, PROT_READ, PAGES_PER_MIB, frames,
				     failures);
	return pages ? xenforeignmemory_unmap(host->memory, pages, PAGES_PER_MIB) : -1;
}

int snapshot_populate(struct chaos_host *host, uint32_t domid, const struct flavour *flavour)
{
	uint64_t owned, spare, promised;

	if (xc_domain_get_pod_target(host->xen, domid, &owned, &spare, &promised))
		return -1;
	for (int part = LAYOUT_LOW_RAM; promised && part <= LAYOUT_HIGH_RAM; part++) {
		struct frame_range range = layout_range(flavour, part);

		for (; range.first < range.end; range.first += PAGES_PER_MIB)
			if (touch(host, domid, range.first))
				return -1;
	}
	return 0;
}

int snapshot_seal(struct chaos_host *host, uint32_t domid, uint32_t holder)
{
	return call_with(host, NOXS_OP_SEAL, domid, holder);
}

int snapshot_share(struct chaos_host *host, uint32_t domid, uint32_t holder)
{
	return call_with(host, NOXS_OP_SHARE, domid, holder);
}

int snapshot_copy(struct chaos_host *host, uint32_t domid, uint32_t holder)
{
	return call_with(host, NOXS_OP_COPY, domid, holder);
}

int snapshot_unshare(struct chaos_host *host, uint32_t domid)
{
	return call_with(host, NOXS_OP_UNSHARE, domid, 0);
}

int snapshot_status(struct chaos_host *host, uint32_t domid, uint64_t *reserve)
{
	struct noxs_op_snapshot request = { .domid = domid };

	if (call(host, NOXS_OP_STATUS, &request))
		return -1;
	if (reserve)
		*reserve = request.pages;
	return (int)request.flags;
}

ssize_t snapshot_peek(struct chaos_host *host, uint32_t domid, uint64_t first, size_t count,
		      void *buffer)
{
	struct noxs_op_snapshot request = {
		.domid = domid, .next = first, .pages = count, .buffer = (uintptr_t)buffer
	};

	if (call(host, NOXS_OP_PEEK, &request) && errno != ENOENT)
		return -1;
	return (ssize_t)(count - request.pages);
}
