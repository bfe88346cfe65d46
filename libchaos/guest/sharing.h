/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A guest that shares memory has a reserve in place of a claim: Xen sets aside all that it may yet
 * write, and stops it if it writes more.
 */
#ifndef GUEST_SHARING_H
#define GUEST_SHARING_H

#include "guest/room.h"
#include "state/record.h"

/* How much a sharing guest with this config may write, while it has `mib`. */
uint32_t sharing_private_mib(const struct chaos_config *config, uint32_t mib);

/* Note that it shares, and give it a reserve. A refusal leaves the one that it had. */
int sharing_reserve(struct chaos_host *host, struct record *record, uint64_t pages,
		    enum room_user user, struct chaos_error *error);
/* As room_set_size(), for any guest. `mib` is its new size, and `private_mib` its config's. */
int sharing_set_size(struct chaos_host *host, struct record *record, uint32_t mib,
		     uint32_t private_mib, enum room_user user, struct chaos_error *error);

/* Before a running guest is sealed: set aside as much again as it may write afterwards. */
int sharing_begin_loan(struct chaos_host *host, struct record *record,
		       const struct chaos_config *config, struct chaos_error *error);
/*
 * Once the holder of its snapshot has gone, however far the fork got: give back what the guest
 * with this token no longer needs. One without a tenant gets all its memory back. After a failure,
 * with errno, it must be tried again.
 */
int sharing_end_loan(struct chaos_host *host, const char *token, enum record_lock lock);

/* For a guest that has crashed: whether that was for writing too much. If so, it fills in why. */
bool sharing_was_exhausted(struct chaos_host *host, const struct record_facts *facts,
			   struct chaos_error *why);

#endif
