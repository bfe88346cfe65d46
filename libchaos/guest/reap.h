/* SPDX-License-Identifier: BSD-2-Clause */
/* Ending a domain, and clearing up after ended guests and killed processes. */
#ifndef GUEST_REAP_H
#define GUEST_REAP_H

#include <stdbool.h>

#include "base/host.h"
#include "state/record.h"

enum reaped {
	REAP_FAILED = -1,
	REAP_STAYS, /* it runs, it is leased, or its config says to preserve it */
	REAP_GONE,
	REAP_RESTART, /* it has ended, and waits for chaosd to start it again */
};

/* These need the record locked. */

/*
 * Revoke any lease, destroy the domain, wait for its devices to go, and erase the record. If only
 * a device's script fails, this succeeds and yet fills in the error. A large domain may be left
 * dying (xen/dying.h).
 */
int reap_destroy(struct chaos_host *host, struct record *record, struct chaos_error *error);
/* Be rid of the domain, but keep the record and so the name, for a restart. */
int reap_for_restart(struct chaos_host *host, struct record *record, struct chaos_error *error);
/*
 * Destroy it all if the guest is half made, gone, or has ended and is not to be kept. Resume
 * it if it is suspended for a save that has stopped.
 */
enum reaped reap_if_due(struct chaos_host *host, struct record *record, struct chaos_error *error);

/* Open and lock a record, and reap it if it is due. No record counts as REAP_GONE. */
enum reaped reap_key(struct chaos_host *host, const char *folder, const char *key,
		     struct chaos_error *error);
/* The same, unless another has it locked. */
void reap_key_if_free(struct chaos_host *host, const char *folder, const char *key);
/* The same, but wait for a lease to end, such as that of a core dump. */
enum reaped reap_after_lease(struct chaos_host *host, const char *token, struct chaos_error *error);

/* Destroy what killed processes left half done, and a gone chaosd's shells and dying domains. */
void reap_abandoned(struct chaos_host *host);
/* Only what forks of the guest with this token have left. */
void reap_holders(struct chaos_host *host, const char *lender);
/* Do the latter, and keep others from it for as long as the returned descriptor is open. */
int reap_claim_shells(struct chaos_host *host, bool wait);

/* After a destroy that cut a restart short: wait until the new domain has let go of its disks. */
void reap_successor(struct chaos_host *host, const char *token);

#endif
