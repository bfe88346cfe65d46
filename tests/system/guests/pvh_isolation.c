// SPDX-License-Identifier: BSD-2-Clause
/* It would be wrong if any path by which Xen writes for a PVH guest reached its device page. */
#include "isolation.h"

#include <xen/errno.h>
#include <xen/memory.h>
#include <xen/version.h>

#include "core/power.h"
#include "pvh/grant.h"
#include "pvh/memory.h"
#include "pvh/pvh.h"

#define SCRIBBLE 0x5c21bb1e
#define FRAME_OUT_OF_RANGE (1UL << 52)

static void scribble_on(const void *page)
{
	*(volatile uint32_t *)page = SCRIBBLE;
}

static long map_at(xen_pfn_t frame)
{
	struct noxs_op_map op = { .frame = frame };

	return hypercall_op(NOXS_HYPERCALL, NOXS_OP_MAP, &op);
}

/* Xen may refuse the move. If it does not, the new place must be read-only too. */
static bool survives_move(const struct noxs_device_page *mapping)
{
	void *elsewhere = platform_spare_page();
	bool moved = !pvh_place_page(XENMAPSPACE_gmfn, frame_of(mapping), elsewhere);

	scribble_on(moved ? elsewhere : mapping);
	return !map_at(frame_of(mapping)) && isolation_is_intact(mapping);
}

static long grant_op(unsigned int op, void *argument)
{
	return hypercall(__HYPERVISOR_grant_table_op, op, (uintptr_t)argument, 1, 0);
}

static bool can_map_writable(domid_t self, const void *page)
{
	struct gnttab_map_grant_ref map = {
		.host_addr = (uintptr_t)platform_spare_page(),
		.flags = GNTMAP_host_map,
		.ref = grant_writable(self, page),
		.dom = self,
	};
	struct gnttab_unmap_grant_ref unmap = { .host_addr = map.host_addr };

	if (grant_op(GNTTABOP_map_grant_ref, &map) || map.status)
		return false;
	unmap.handle = map.handle;
	grant_op(GNTTABOP_unmap_grant_ref, &unmap);
	return true;
}

static bool can_copy_into(domid_t self, const void *page, bool by_grant)
{
	static const uint32_t source = SCRIBBLE;
	struct gnttab_copy copy = {
		.source = { .u.gmfn = frame_of(&source),
			    .domid = DOMID_SELF,
			    .offset = (uintptr_t)&source % PAGE_SIZE },
		.dest = { .u.gmfn = frame_of(page), .domid = DOMID_SELF },
		.len = sizeof(source),
	};

	if (by_grant) {
		copy.dest.u.ref = grant_writable(self, page);
		copy.dest.domid = self;
		copy.flags = GNTCOPY_dest_gref;
	}
	return !grant_op(GNTTABOP_copy, &copy) && !copy.status;
}

/* Each operation must work on RAM, or its refusal would prove nothing. */
static void check_grants(const struct noxs_device_page *mapping, const void *ram)
{
	/* Xen takes a page from its old frame when its owner maps a grant of it. */
	const void *expendable = memory_take(PAGE_SIZE);
	domid_t self = mapping->domid;

	isolation_report("grant-map", can_map_writable(self, expendable) &&
					      !can_map_writable(self, mapping) &&
					      isolation_is_intact(mapping));
	isolation_report("grant-copy", can_copy_into(self, ram, true) &&
					       !can_copy_into(self, mapping, true) &&
					       isolation_is_intact(mapping));
	isolation_report("frame-copy", can_copy_into(self, ram, false) &&
					       !can_copy_into(self, mapping, false) &&
					       isolation_is_intact(mapping));
}

void platform_check_mapping(const struct noxs_device_page *mapping)
{
	void *ram = memory_take(PAGE_SIZE);

	scribble_on(mapping);
	isolation_report("store", isolation_is_intact(mapping));
	hypercall_op(__HYPERVISOR_xen_version, XENVER_extraversion, (void *)mapping);
	isolation_report("hypercall-output", isolation_is_intact(mapping));
	isolation_report("move", survives_move(mapping));
	check_grants(mapping, ram);
	isolation_report("map-over-ram", map_at(frame_of(ram)) == -XEN_EBUSY);
	isolation_report("map-out-of-range", map_at(FRAME_OUT_OF_RANGE) == -XEN_EINVAL &&
						     map_at(UINT64_MAX) == -XEN_EINVAL);
}
