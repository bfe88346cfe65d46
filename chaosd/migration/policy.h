/* SPDX-License-Identifier: BSD-2-Clause */
/* What a peer's config may make this host use. */
#ifndef CHAOSD_POLICY_H
#define CHAOSD_POLICY_H

#include "../conf.h"
#include "guest/files.h"

/*
 * Refuse whatever chaosd.conf does not allow, and open the disks. The kernel and
 * ramdisk are not needed before a restart, so they are left closed and may be missing.
 */
int policy_admit(const struct conf *conf, const struct chaos_config *config,
		 struct guest_files *files, struct chaos_error *error);

/*
 * guest_files_open() for the restart of a guest that a peer sent. A peer that shares a
 * folder may since have put a link there. Paths outside the allowed folders are opened
 * as they are, as only this host's operator can have given them to the guest.
 */
int policy_reopen(const struct conf *conf, const struct chaos_config *config,
		  struct guest_files *files, struct chaos_error *error);

#endif
