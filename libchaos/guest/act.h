/* SPDX-License-Identifier: BSD-2-Clause */
/* Getting hold of a guest, to do something to it. */
#ifndef GUEST_ACT_H
#define GUEST_ACT_H

#include "xen/control.h"

/*
 * Open the record that a guest has now, which after a restart is a new one. While that is locked,
 * its domain and so its id cannot go away.
 */
int act_open(struct chaos_host *host, const struct record_facts *guest, struct record *record,
	     enum record_lock lock, struct chaos_error *error);

/* With it locked: refuse a guest that has no domain, reaping it if that is due. */
int act_check_present(struct chaos_host *host, struct record *record, struct domain_info *info,
		      struct chaos_error *error);
/* Also refuse one that has ended, or has no way to hear from the host. */
int act_check_listening(struct chaos_host *host, struct record *record, struct chaos_error *error);

#endif
