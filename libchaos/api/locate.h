/* SPDX-License-Identifier: BSD-2-Clause */
/* From a handle on any domain, ours or not, to that domain as it is now. */
#ifndef API_LOCATE_H
#define API_LOCATE_H

#include "api/guest.h"

/*
 * A guest of ours is followed across a restart, and has ENDED while it is between two
 * domains. This takes no lock, so it never waits behind a save. The message names the guest.
 */
int locate_domain(const struct chaos_guest *guest, xc_domaininfo_t *info,
		  struct chaos_error *error);
/* Put the guest's name, or its id, before a message. Returns -1. */
int locate_blame(const struct chaos_guest *guest, struct chaos_error *error);

#endif
