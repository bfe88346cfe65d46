/* SPDX-License-Identifier: BSD-2-Clause */
/* The toolstack's side of noxs_identity.h. */
#ifndef XEN_IDENTITY_H
#define XEN_IDENTITY_H

#include "base/host.h"
#include "config/config.h"

struct userdata {
	char *bytes; /* or NULL. The caller frees them, also after a failure */
	size_t size;
};

/* `fd` may be -1. */
int userdata_read(struct userdata *userdata, int fd, const char *path, struct chaos_error *error);

/* Give a guest that is to be baked its pages, before it runs. */
int identity_add_pages(struct chaos_host *host, uint32_t domid, struct chaos_error *error);
/* The same for a running guest that is to be forked, unless it has them. */
int identity_ensure_pages(struct chaos_host *host, uint32_t domid, struct chaos_error *error);
/* Refuse a guest that has suspended, but not for a fork. */
int identity_check_forking(struct chaos_host *host, uint32_t domid, struct chaos_error *error);
/* Refuse a guest that is ready, and does not wait to be copied. */
int identity_check_awaited(struct chaos_host *host, uint32_t domid, uint64_t *free_mark,
			   struct chaos_error *error);
/* Tell a copy who it is, before it runs. */
int identity_give(struct chaos_host *host, uint32_t domid, const struct chaos_config *config,
		  const char *cmdline, const struct userdata *userdata, struct chaos_error *error);

#endif
