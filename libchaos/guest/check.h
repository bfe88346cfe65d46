/* SPDX-License-Identifier: BSD-2-Clause */
/* What can be refused before anything is built. */
#ifndef GUEST_CHECK_H
#define GUEST_CHECK_H

#include "base/host.h"
#include "config/config.h"

/* Refuse a config that lacks what a pool needs, or what a guest needs. */
int check_pool_config(const struct chaos_config *config, struct chaos_error *error);
int check_complete(const struct chaos_config *config, struct chaos_error *error);

/* Refuse a name or a UUID that is in use, after reaping a holder that has ended. */
int check_name(struct chaos_host *host, const char *name, struct chaos_error *error);
int check_identity(struct chaos_host *host, const struct chaos_config *config,
		   struct chaos_error *error);

#endif
