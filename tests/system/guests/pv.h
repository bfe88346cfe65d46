/* SPDX-License-Identifier: BSD-2-Clause */
/* Just enough of a PV platform to carry the runtime's core and store. */
#ifndef PV_H
#define PV_H

#include "core/base.h"

#define PTE_READ_ONLY 0x1UL
#define PTE_WRITABLE 0x3UL

extern struct start_info *start_info;

_Noreturn void pv_start(struct start_info *info);

/* Map a machine frame at an address. Returns 0 or Xen's error. */
long pv_map(const void *address, xen_pfn_t frame, uint64_t flags);

#endif /* PV_H */
