/* SPDX-License-Identifier: BSD-2-Clause */
/* Stopping, so that the toolstack can save or migrate the guest, and going on afterwards. */
#ifndef CORE_SUSPEND_H
#define CORE_SUSPEND_H

#include "core/hook.h"

/* Returns when the guest runs again, in the same domain or in a new one. */
void suspend_guest(void);

/*
 * The hook runs in each new domain, once the clock, the console and the store work. The old
 * domain's event channels, grants and open devices are gone, and need no closing.
 */
void suspend_on_resume(struct hook *hook);

/*
 * The hook runs in each new child of a fork, just before those. It is for dropping the work that
 * the parent goes on with, and whatever else the two must not share.
 */
void suspend_on_fork(struct hook *hook);

/* The first runs just before the guest stops, and the second if it goes on in the same domain. */
void suspend_on_stop(struct hook *stopping, struct hook *cancelled);

#endif /* CORE_SUSPEND_H */
