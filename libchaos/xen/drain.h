/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Waiting for Linux's stock blkback, which goes with writes still under way. Until they are done
 * it keeps their pages and its ring mapped. Each of these is for after the back ends have gone.
 */
#ifndef XEN_DRAIN_H
#define XEN_DRAIN_H

#include "base/host.h"
#include "state/record.h"

/* Whether this guest has such a back end. */
bool drain_is_needed(const struct record_facts *facts, const struct chaos_config *config);
/* For a suspended guest: wait a moment, and return true once no back end maps its memory. */
bool drain_await_grants(struct chaos_host *host, uint32_t domid);
/* For one that was destroyed. A mapped page keeps its domain from going. */
int drain_await_domain(struct chaos_host *host, const struct record_facts *facts,
		       struct chaos_error *error);

#endif
