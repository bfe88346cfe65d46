/* SPDX-License-Identifier: BSD-2-Clause */
/* A soft reset: the guest goes on in its domain, with its memory, as kexec and kdump ask for. */
#ifndef GUEST_SOFT_RESET_H
#define GUEST_SOFT_RESET_H

#include "base/host.h"
#include "state/record.h"

/*
 * Whether the domain has asked for one and can have it. Xen has none for PV, and under noxs the
 * next kernel could not map the control pages that the last one still has.
 */
bool soft_reset_is_due(const struct record_facts *facts, const xc_domaininfo_t *info);
/* Needs the record locked. After a failure or a kill, the guest waits for an ordinary restart. */
int soft_reset(struct chaos_host *host, struct record *record, uint32_t restarts,
	       struct chaos_error *error);

#endif
