/* SPDX-License-Identifier: BSD-2-Clause */
/* Where a PVH guest's memory lies. */
#ifndef XEN_LAYOUT_H
#define XEN_LAYOUT_H

#include "xen/domain.h"

/* RAM leaves this hole below 4 GiB for the APIC, ACPI and Xen's special pages. */
#define HOLE_START 0xf0000000ULL
#define HOLE_END (1ULL << 32)

struct frame_range {
	uint64_t first;
	uint64_t end;
};

/* A flavour shell has the first two. Loading a kernel adds the rest. */
enum layout_part {
	LAYOUT_LOW_RAM,
	LAYOUT_HIGH_RAM,
	LAYOUT_ACPI,
	LAYOUT_SPECIAL,
	LAYOUT_PARTS,
};

struct frame_range layout_range(const struct flavour *flavour, enum layout_part part);
/* The size of the last two. */
uint64_t layout_pages_beside_ram(void);
/* What a guest that was baked has beside those parts. */
struct frame_range layout_identity(void);

/* Fill a new domain's RAM with zeros. */
int layout_wipe(struct chaos_host *host, const struct flavour *flavour, uint32_t domid,
		struct chaos_error *error);

#endif
