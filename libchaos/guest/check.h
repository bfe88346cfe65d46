/* SPDX-License-Identifier: BSD-2-Clause */
/* What can be refused before anything is built. */
#ifndef GUEST_CHECK_H
#define GUEST_CHECK_H

#include "domain/image.h"

/* Refuse settings that parse but that chaos cannot act on, rather than drop them. */
int check_supported(const struct chaos_config *config, struct chaos_error *error);
/* The same, and refuse a config that lacks what a guest needs. */
int check_complete(const struct chaos_config *config, struct chaos_error *error);

/* Refuse a kernel that could not use its devices, or say that it is ready if that is needed. */
int check_image(const struct chaos_config *config, const struct image *image, bool needs_ready,
		struct chaos_error *error);

/* Refuse a name or a UUID that is in use, after reaping a holder that has ended. */
int check_identity(struct chaos_host *host, const struct chaos_config *config,
		   struct chaos_error *error);

#endif
