/* SPDX-License-Identifier: BSD-2-Clause */
/* What a job needs of the pools. */
#ifndef API_POOL_H
#define API_POOL_H

#include "base/host.h"
#include "config/config.h"

/* As chaos_pool_add(), with a way to cancel it. `progress` may be NULL. */
int pool_add(struct chaos_host *host, const struct chaos_config *config, uint32_t count,
	     chaos_progress *progress, void *context, struct chaos_error *error);

#endif
