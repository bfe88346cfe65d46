/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A record's lock is for short changes. Long work, such as a save, holds a lease instead.
 *
 * While a record is leased, others change neither it nor its domain, but they may take the lock
 * and revoke the lease. Its holder learns of that at its next check, and must then leave the
 * domain alone, as its id may come to be another's. A lease also ends with its process.
 */
#ifndef STATE_LEASE_H
#define STATE_LEASE_H

#include "format/stream.h"
#include "state/record.h"

/*
 * For the holder. These return -1 and set errno, which for a lease that was revoked is ESRCH if
 * the guest was destroyed, and else ECANCELED. Without a lease, the last four do nothing.
 */

/* Lease a locked record. It stays locked until lease_unlock(). */
int lease_begin(struct record *record);
int lease_check(const struct record *record);
/* Around a short change. After a failure the record is not locked. */
int lease_lock(struct record *record);
void lease_unlock(struct record *record);
/* Trade the lease for the lock. If it was revoked, this takes the lock and then fails. */
int lease_end(struct record *record);

/* Whether another holds a lease. This needs no lock. */
bool lease_is_held(const struct record *record);
/* Needs the lock. The holder takes CHAOS_PHASE_ENDED to mean that the guest was destroyed. */
int lease_revoke(struct record *record);

/* Have a transfer stop once the record's lease is revoked. NULL undoes that. */
void lease_attach(struct stream *stream, const struct record *record);

#endif
