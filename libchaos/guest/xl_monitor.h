/* SPDX-License-Identifier: BSD-2-Clause */
/* The process that xl leaves behind for each guest, to restart or destroy it when it ends. */
#ifndef GUEST_XL_MONITOR_H
#define GUEST_XL_MONITOR_H

#include "base/host.h"
#include "state/record.h"

/*
 * Note a domain's monitor in the facts, if it has one, and whether that restored the guest. `name`
 * is the one that xl created it with. This fails if it cannot tell.
 */
int xl_monitor_find(struct chaos_host *host, uint32_t domid, const char *name,
		    struct record_facts *facts, struct chaos_error *error);
/* Returns -1 with errno if it lives on. */
int xl_monitor_kill(const struct record_facts *facts);

/* Whether an `xl shutdown` or an `xl reboot` is running. */
bool xl_may_await_endings(void);

#endif
