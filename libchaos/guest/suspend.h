/* SPDX-License-Identifier: BSD-2-Clause */
/* Suspending a guest, and letting it go on where it is. All of these need its record locked. */
#ifndef GUEST_SUSPEND_H
#define GUEST_SUSPEND_H

#include <stdbool.h>

#include "base/host.h"
#include "state/record.h"

/* Note that the guest is about to be asked, so that its suspend does not count as a crash. */
int suspend_begin(struct record *record, struct chaos_error *error);
/* Whether whoever finds it neither locked nor leased must call suspend_cancel(). */
bool suspend_is_unfinished(const struct record *record);
/* Withdraw the request, stop logging its memory, and resume the guest if it has obeyed. */
int suspend_cancel(struct chaos_host *host, struct record *record, struct chaos_error *error);

#endif
