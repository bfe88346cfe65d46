/* SPDX-License-Identifier: BSD-2-Clause */
/* The thread that removes what outlives a vif: its switch port, and its NDP proxies. */
#ifndef XENDEVD_SWEEPER_H
#define XENDEVD_SWEEPER_H

#include "chaos.h"

/* It sweeps once at once. */
int sweeper_start(struct chaos_error *error);
void sweeper_wake(void);

#endif
