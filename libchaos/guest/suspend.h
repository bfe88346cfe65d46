/* SPDX-License-Identifier: BSD-2-Clause */
/* Suspending a guest, and letting it go on where it is. All of these need its record locked. */
#ifndef GUEST_SUSPEND_H
#define GUEST_SUSPEND_H

#include "host.h"
#include "state/record.h"

/* From here until suspend_cancel(), whoever finds this process gone does that in its place. */
int suspend_begin(struct record *record, struct chaos_error *error);
/* Withdraw the request, stop logging its memory, and resume the guest if it has obeyed. */
int suspend_cancel(struct chaos_host *host, struct record *record, struct chaos_error *error);

#endif
