/* SPDX-License-Identifier: BSD-2-Clause */
/* Restoring a guest from a file, in chaosd or in any other process. */
#ifndef API_RESTORE_H
#define API_RESTORE_H

#include "api/create.h"

/* As create_guest(). The creation has the file in place of a kernel. */
int restore_guest(struct chaos_host *host, const struct creation *creation,
		  struct guest_status *guest, struct chaos_error *error);

/* The config in a file that this host has the store for. The caller frees it. */
struct chaos_config *restore_peek(struct chaos_host *host, const char *path,
				  struct chaos_error *error);

#endif
