// SPDX-License-Identifier: BSD-2-Clause
#include "xen/layout.h"

#include <xenctrl.h>
#include <xenguest.h>

#include "noxs_identity.h"
#include "xen/private.h"

static struct frame_range bytes(uint64_t start, uint64_t size)
{
	return (struct frame_range){ start / XC_PAGE_SIZE, (start + size) / XC_PAGE_SIZE };
}

struct frame_range layout_range(const struct flavour *flavour, enum layout_part part)
{
	uint64_t size = flavour->maxmem_mib * MIB, low = size < HOLE_START ? size : HOLE_START;

	switch (part) {
	case LAYOUT_LOW_RAM:
		return bytes(0, low);
	case LAYOUT_HIGH_RAM:
		return bytes(HOLE_END, size - low);
	case LAYOUT_ACPI:
		return bytes(ACPI_ADDRESS, ACPI_SIZE);
	default:
		return (struct frame_range){ X86_HVM_END_SPECIAL_REGION - X86_HVM_NR_SPECIAL_PAGES,
					     X86_HVM_END_SPECIAL_REGION };
	}
}

uint64_t layout_pages_beside_ram(void)
{
	return ACPI_SIZE / XC_PAGE_SIZE + X86_HVM_NR_SPECIAL_PAGES;
}

struct frame_range layout_identity(void)
{
	return bytes(NOXS_IDENTITY_ADDRESS, sizeof(struct noxs_identity));
}

/* Xen promises zeros only in memory that is populated on demand. */
int layout_wipe(struct chaos_host *host, const struct flavour *flavour, uint32_t domid,
		struct chaos_error *error)
{
	if (flavour->memory_mib < flavour->maxmem_mib)
		return 0;
	for (int part = LAYOUT_LOW_RAM; part <= LAYOUT_HIGH_RAM; part++) {
		struct frame_range range = layout_range(flavour, part);

		/* RAM is whole MiB. */
		for (; range.first < range.end; range.first += MIB / XC_PAGE_SIZE)
			if (xc_clear_domain_pages(host->xen, domid, range.first,
						  MIB / XC_PAGE_SIZE))
				return error_errno(error, "cannot clear the domain's memory");
	}
	return 0;
}
