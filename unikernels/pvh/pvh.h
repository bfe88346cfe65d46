/* SPDX-License-Identifier: BSD-2-Clause */
/* What the files of the PVH platform share with each other, and with its assembly. */
#ifndef PVH_PVH_H
#define PVH_PVH_H

#include "core/base.h"

#include <xen/arch-x86/hvm/start_info.h>

extern const struct hvm_start_info *start_info;

_Noreturn void pvh_start(const struct hvm_start_info *info);

void hypercall_init(void);
void trap_init(void);

/* Put a page of one of Xen's XENMAPSPACE_* at an address. Returns 0 or Xen's error. */
long pvh_place_page(unsigned int space, xen_ulong_t index, void *address);

#endif /* PVH_PVH_H */
