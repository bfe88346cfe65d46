/* SPDX-License-Identifier: BSD-2-Clause */
/* What a migration's destination needs beside the calls of chaos.h. */
#ifndef API_LIFECYCLE_H
#define API_LIFECYCLE_H

#include "chaos.h"

/* The source has given the guest up, so it is no longer in doubt. It stays paused. */
int lifecycle_confirm_arrival(const struct chaos_guest *guest, struct chaos_error *error);

#endif
