/* SPDX-License-Identifier: BSD-2-Clause */
/* Starting a service's guest and putting it to sleep. These block, and need no lock. */
#ifndef WAKE_GUEST_H
#define WAKE_GUEST_H

#include "keeper.h"

bool guest_has_ended(const struct chaos_guest *guest);

/*
 * Get it running, from `found` if that is not NULL, which is freed or returned. `*is_booting`
 * is false for one that goes on where it stopped. NULL after a message.
 */
struct chaos_guest *guest_start(const struct service *service, struct chaos_guest *found,
				bool *is_booting);

/* -1 after a message, and then it runs on. */
int guest_put_to_sleep(const struct service *service, const struct chaos_guest *guest);

#endif
