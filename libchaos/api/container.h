/* SPDX-License-Identifier: BSD-2-Clause */
/* Getting a host ready for a config with `image`. */
#ifndef API_CONTAINER_H
#define API_CONTAINER_H

#include "base/host.h"
#include "state/container_config.h"

/* Bake its base and make its volumes, in this process, unless they are there. */
int container_provide(struct chaos_host *host, const struct chaos_config *config,
		      chaos_progress *progress, void *context, struct chaos_error *error);
/* The same through chaosd if that runs. Returns the config as container_config() does. */
struct chaos_config *container_prepare(struct chaos_host *host, const struct chaos_config *config,
				       chaos_progress *progress, void *context,
				       struct chaos_error *error);
/* For a dry run, which bakes nothing: a config that boots the base's kernel, and claims as much. */
struct chaos_config *container_rehearse(struct chaos_host *host, const struct chaos_config *config,
					struct chaos_error *error);

/* bake.c. As chaos_baked_create(), for a config whose read-only disks never change. */
int bake_with_links(struct chaos_host *host, const struct chaos_config *config, const char *name,
		    chaos_progress *progress, void *context, struct chaos_error *error);

#endif
