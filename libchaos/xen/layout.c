// SPDX-License-Identifier: BSD-2-Clause
#include "xen/layout.h"

#include <string.h>
#include <sys/param.h>
#include <xenctrl.h>
#include <xenguest.h>

#include "noxs_identity.h"
#include "xen/machine.h"
#include "xen/pages.h"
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

static int populate_some(xc_interface *xen, uint32_t domid, uint64_t first, size_t count,
			 unsigned int flags)
{
	xen_pfn_t frames[SUPERPAGE_PAGES];

	frames[0] = first;
	if (count == SUPERPAGE_PAGES &&
	    xc_domain_populate_physmap(xen, domid, 1, SUPERPAGE_ORDER, flags, frames) == 1)
		return 0;
	for (size_t i = 0; i < count; i++)
		frames[i] = first + i;
	return xc_domain_populate_physmap_exact(xen, domid, count, 0, flags, frames);
}

/* libxenguest asks for pages of 1 GiB, and nothing interrupts Xen while it scrubs one. */
int layout_populate(struct chaos_host *host, const struct flavour *flavour, uint32_t domid,
		    int only_node)
{
	unsigned int flags = only_node < 0 ? 0 : XENMEMF_exact_node(only_node);

	for (int part = LAYOUT_LOW_RAM; part <= LAYOUT_HIGH_RAM; part++) {
		struct frame_range range = layout_range(flavour, part);

		for (; range.first < range.end; range.first += SUPERPAGE_PAGES) {
			if (range.first)
				machine_give_way(host);
			if (populate_some(host->xen, domid, range.first,
					  MIN(range.end - range.first, SUPERPAGE_PAGES), flags))
				return -1;
		}
	}
	return 0;
}

static int wipe_run(struct chaos_host *host, uint32_t domid, uint64_t first)
{
	struct save_run run = { .first = first, .count = SAVE_RUN_PAGES };

	machine_give_way(host);
	memset(run.kinds, SAVE_PAGE_ZERO, sizeof(run.kinds));
	if (!pages_fill(host, domid, &run, NULL))
		return 0;
	return xc_clear_domain_pages(host->xen, domid, first, run.count);
}

/* Xen promises zeros only in memory that is populated on demand. */
int layout_wipe(struct chaos_host *host, const struct flavour *flavour, uint32_t domid,
		struct chaos_error *error)
{
	if (flavour->memory_mib < flavour->maxmem_mib)
		return 0;
	for (int part = LAYOUT_LOW_RAM; part <= LAYOUT_HIGH_RAM; part++) {
		struct frame_range range = layout_range(flavour, part);

		/* RAM is whole MiB, as a run is. */
		for (; range.first < range.end; range.first += SAVE_RUN_PAGES)
			if (wipe_run(host, domid, range.first))
				return error_errno(error, "cannot clear the domain's memory");
	}
	return 0;
}
