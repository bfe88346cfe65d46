/* SPDX-License-Identifier: BSD-2-Clause */
/* The one path by which a guest is created, in chaosd or in any other process. */
#ifndef GUEST_CREATE_H
#define GUEST_CREATE_H

#include "guest/files.h"
#include "guest/guest.h"
#include "guest/shell.h"

struct creation {
	const struct chaos_config *config;
	struct guest_files files;
	unsigned int flags; /* CHAOS_CREATE_* */
	char lineage[UUID_SIZE];
	bool is_restart; /* as in struct start */
	uint32_t restarts;

	/* Where to get a ready shell that fits, if anywhere. It may return NULL. */
	struct shell *(*take_shell)(void *pools, const struct chaos_config *config,
				    struct image *image);
	void *pools;
};

/* Messages do not name the guest: the caller does. */
int create_guest(struct chaos_host *host, const struct creation *creation,
		 struct guest_status *guest, struct chaos_error *error);

#endif
