/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What one running service owns on the host: a folder in /run, a pool, and the guests that are
 * named after it. The folder's lock keeps a second service out. A link in the folder stands for
 * the image, because chaosd tells pools apart by their paths: so the pool is nobody else's.
 */
#ifndef COMPUTE_INSTANCE_H
#define COMPUTE_INSTANCE_H

#include "chaos.h"
#include "options.h"
#include "report.h"

#define INSTANCE_NAME_SIZE (sizeof(PROGRAM "@") + INSTANCE_MAX)

struct instance {
	const struct options *options;
	struct chaos_host *host;
	char name[INSTANCE_NAME_SIZE];
	char folder[INSTANCE_NAME_SIZE + 8];
	char kernel[INSTANCE_NAME_SIZE + 24];
	int lock;
};

/* Clear up after a predecessor that was killed, and fill the pool. Close it even after a failure.
 */
int instance_open(struct instance *instance, const struct options *options);
int instance_close(struct instance *instance);

/* The config of the guest in one slot, from 0. It has `word` on its command line. */
struct chaos_config *instance_config(const struct instance *instance, uint32_t slot,
				     const char *word, struct chaos_error *error);

/* A failure is reported. One that is already gone is none. */
int instance_destroy_guest(const struct chaos_guest *guest);
/* Destroy the guest that has this config's name, if there is one. */
void instance_evict(const struct instance *instance, const struct chaos_config *config);

#endif
