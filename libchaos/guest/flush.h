/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A container's writes may still be in its guest's cache. Before the host stops that guest, it asks
 * the agent to write them out, and waits a bounded time. The record must be locked.
 */
#ifndef GUEST_FLUSH_H
#define GUEST_FLUSH_H

#include "xen/control.h"

enum flush_reason {
	FLUSH_FOR_PAUSE, /* it may be destroyed without running again */
	FLUSH_FOR_DESTROY, /* its named volumes are left clean, and take no more writes */
	FLUSH_FOR_POWER_OFF, /* the same, and a layer that will be kept is written too */
};

void flush_container(struct chaos_host *host, const struct record_facts *facts,
		     enum flush_reason reason);

#endif
