/* SPDX-License-Identifier: BSD-2-Clause */
/* Putting an idle guest to sleep. This blocks, and needs no lock. */
#ifndef WAKE_SLEEP_H
#define WAKE_SLEEP_H

#include "keeper.h"

/* Returns the enum sleep_action that it took, or -1 after a message, and then the guest runs on. */
int sleep_guest(const struct service *service, const struct chaos_guest *guest);

#endif
