/* SPDX-License-Identifier: BSD-2-Clause */
/* Checks, from inside a guest, of what the noxs hypercall promises. */
#ifndef ISOLATION_H
#define ISOLATION_H

#include "core/platform.h"
#include "noxs_domain.h"

/* Print a line for each check, and then "isolation done". The other domain must exist. */
void isolation_check(uint32_t other);

void isolation_report(const char *name, bool passed);

/* Whether READ and the mapping both show what READ gave before the first check. */
bool isolation_is_intact(const struct noxs_device_page *mapping);

/* The checks of the mapping, which differ between PVH and PV. */
void platform_check_mapping(const struct noxs_device_page *mapping);

#endif /* ISOLATION_H */
