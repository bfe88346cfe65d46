/* SPDX-License-Identifier: BSD-2-Clause */
/* What a peer's config may make this host use. */
#ifndef CHAOSD_POLICY_H
#define CHAOSD_POLICY_H

#include "../conf.h"
#include "internal.h"

/*
 * Refuse whatever chaosd.conf does not allow. The kernel and ramdisk are not needed before a
 * restart, so they may be missing.
 */
int policy_admit(const struct conf *conf, const struct chaos_config *config,
		 struct chaos_error *error);
/* Only its size, its vifs and its container image. */
int policy_admit_size(const struct conf *conf, const struct chaos_config *config,
		      struct chaos_error *error);

/*
 * The open() of a struct opener, with a struct conf as its context. A peer that shares a folder
 * may at any time put a link there. Paths outside the allowed folders are opened as they are, as
 * only this host's operator can have given them to the guest.
 */
int policy_open(void *conf, enum file_role kind, const char *what, const char *path,
		struct chaos_error *error);

#endif
