/* SPDX-License-Identifier: BSD-2-Clause */
/* What a copy of a base is told of its container, in the place of user data. */
#ifndef GUEST_CONTAINER_H
#define GUEST_CONTAINER_H

#include "xen/identity.h"

/* A flag of a start, beside CHAOS_CREATE_*: the command waits for chaos_run() to call. */
#define START_AWAITED (1U << 24)

int container_describe(struct userdata *userdata, const struct chaos_config *config,
		       bool is_awaited, struct chaos_error *error);

#endif
