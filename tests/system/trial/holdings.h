/* SPDX-License-Identifier: BSD-2-Clause */
/* Counting what a leak would show in. It asks Xen and the kernel, and never chaos. */
#ifndef TRIAL_HOLDINGS_H
#define TRIAL_HOLDINGS_H

#include <xenctrl.h>

enum holding {
	HOLDING_DOMAINS,
	HOLDING_CHANNELS,
	HOLDING_GRANTS,
	HOLDING_VIFS,
	HOLDING_LOOPS,
	HOLDING_BACKENDS,
	HOLDING_RECORDS,
	HOLDING_DESCRIPTORS, /* the daemons' */
	HOLDING_FREE_PAGES, /* Xen's */
	HOLDINGS
};

struct holdings {
	long counts[HOLDINGS];
};

extern const char *const holding_names[HOLDINGS];

/* All of these exit with a message when they fail. */
xc_interface *xen_handle(void);
long count_entries(const char *folder, const char *prefix);
/* For the grants, checks.sh's note_grant_symbols must have run. */
long holding_count(enum holding holding);
struct holdings holdings_count(void);
/* Wait until the host is back at the baseline. `when` is for the message. */
void holdings_await(const struct holdings *baseline, const char *when);

#endif
