/* SPDX-License-Identifier: BSD-2-Clause */
/* Doing something to the guest that a handle stands for. */
#ifndef API_ACT_H
#define API_ACT_H

#include "api/guest.h"

typedef int action(struct chaos_host *host, struct record *record, void *context,
		   struct chaos_error *error);

/*
 * Run the action with the guest's record locked, which keeps its domain and so its id from
 * going away. A message gets the guest's name before it.
 */
int act_on(const struct chaos_guest *guest, action *act, void *context, struct chaos_error *error);
/* The same without waiting for a lease to end, for an action that revokes it. */
int act_seize(const struct chaos_guest *guest, action *act, void *context,
	      struct chaos_error *error);
/* The same without the lock, for an action that only reads. */
int act_peek(const struct chaos_guest *guest, action *act, void *context,
	     struct chaos_error *error);

/* For an action: refuse a guest that has no domain, reaping it if that is due. */
int act_check_present(struct chaos_host *host, struct record *record, xc_domaininfo_t *info,
		      struct chaos_error *error);
/* Also refuse one that has ended, or has no way to hear from the host. */
int act_check_listening(struct chaos_host *host, struct record *record, struct chaos_error *error);

#endif
