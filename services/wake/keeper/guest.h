/* SPDX-License-Identifier: BSD-2-Clause */
/* Starting a service's guest. This blocks, and needs no lock. */
#ifndef WAKE_GUEST_H
#define WAKE_GUEST_H

#include <limits.h>

#include "keeper.h"

const char *guest_save_path(const struct service *service, char path[PATH_MAX]);
bool guest_has_ended(const struct chaos_guest *guest);

/*
 * Get it running, from `found` if that is not NULL, which is freed or returned. `*is_booting`
 * is false for one that goes on where it stopped. NULL after a message.
 */
struct chaos_guest *guest_start(const struct service *service, struct chaos_guest *found,
				bool *is_booting);

#endif
