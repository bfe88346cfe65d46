/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef NOXS_HYPERCALL_H
#define NOXS_HYPERCALL_H

#include <asm/xen/hypercall.h>

#include "noxs_domain.h"

#define __HYPERVISOR_noxs_op NOXS_HYPERCALL

static inline int noxs_hypercall(unsigned int op, void *argument)
{
	return _hypercall2(int, noxs_op, op, argument);
}

#endif
