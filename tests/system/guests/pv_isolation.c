// SPDX-License-Identifier: BSD-2-Clause
/* It would be wrong if a PV guest could get a writable mapping of its device page. */
#include "isolation.h"

#include <xen/errno.h>

#include "core/power.h"
#include "pv.h"

#define ENTRIES_PER_TABLE 512
#define PTE_ADDRESS 0x000ffffffffff000UL

/* The page tables that the toolstack built are mapped, read-only, with the rest of memory. */
static uint64_t entry_machine_address(const void *address)
{
	const uint64_t *table = (const uint64_t *)start_info->pt_base;
	uint64_t machine = 0;

	for (int level = 3; level > 0; level--) {
		machine =
			table[(frame_of(address) >> (9 * level)) % ENTRIES_PER_TABLE] & PTE_ADDRESS;
		table = (const uint64_t *)(machine_to_phys_mapping[machine >> PAGE_SHIFT]
					   << PAGE_SHIFT);
	}
	return machine + frame_of(address) % ENTRIES_PER_TABLE * sizeof(*table);
}

static long map_by_mmu_update(const void *address, xen_pfn_t frame, uint64_t flags)
{
	struct mmu_update update = {
		.ptr = entry_machine_address(address) | MMU_NORMAL_PT_UPDATE,
		.val = frame << PAGE_SHIFT | flags,
	};

	return hypercall(__HYPERVISOR_mmu_update, (uintptr_t)&update, 1, 0, DOMID_SELF);
}

/* Try a new mapping, and then to upgrade a read-only one, which must itself work. */
static bool maps_only_read_only(long (*map)(const void *, xen_pfn_t, uint64_t), xen_pfn_t frame)
{
	const void *page = platform_spare_page();

	return map(page, frame, PTE_WRITABLE) && !map(page, frame, PTE_READ_ONLY) &&
	       map(page, frame, PTE_WRITABLE) && isolation_is_intact(page);
}

void platform_check_mapping(const struct noxs_device_page *mapping)
{
	struct noxs_op_map op = { 0 };

	(void)mapping;
	hypercall_op(NOXS_HYPERCALL, NOXS_OP_MAP, &op);
	isolation_report("update-va-mapping", maps_only_read_only(pv_map, op.frame));
	isolation_report("mmu-update", maps_only_read_only(map_by_mmu_update, op.frame));
}
