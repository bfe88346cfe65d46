// SPDX-License-Identifier: BSD-2-Clause
/*
 * A lease is a lock on the byte of the record that has the lease's number. Revoking it moves the
 * record on to the next number, and so needs nothing of a holder that is stuck.
 */
#include "state/lease.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "state/record_config.h"

static struct flock lock_of(uint32_t lease, short type)
{
	return (struct flock){ .l_type = type,
			       .l_start = RECORD_LEASE_BYTES + (off_t)lease,
			       .l_len = 1 };
}

int lease_begin(struct record *record)
{
	struct flock lock = lock_of(++record->facts.lease, F_WRLCK);

	if (fcntl(record->fd, F_OFD_SETLK, &lock) || record_save(record, NULL))
		return -1;
	record->has_lease = true;
	return 0;
}

int lease_check(const struct record *record)
{
	struct record_facts now;
	struct stat status;

	if (!record->has_lease)
		return 0;
	if (record_read_facts(record, &now) || fstat(record->fd, &status))
		return -1;
	if (status.st_nlink && now.lease == record->facts.lease)
		return 0;
	errno = status.st_nlink && now.phase != CHAOS_PHASE_ENDED ? ECANCELED : ESRCH;
	return -1;
}

int lease_lock(struct record *record)
{
	if (!record->has_lease)
		return 0;
	if (lease_check(record) || record_lock(record))
		return -1;
	if (!lease_check(record))
		return 0;
	record_unlock(record);
	return -1;
}

void lease_unlock(struct record *record)
{
	if (record->has_lease)
		record_unlock(record);
}

int lease_end(struct record *record)
{
	struct flock lock = lock_of(record->facts.lease, F_UNLCK);

	if (!record->has_lease)
		return 0;
	if (record_lock(record) || lease_check(record))
		return -1;
	record->has_lease = false;
	return fcntl(record->fd, F_OFD_SETLK, &lock);
}

bool lease_is_held(const struct record *record)
{
	struct flock lock = lock_of(record->facts.lease, F_WRLCK);

	return record->facts.lease &&
	       (fcntl(record->fd, F_OFD_GETLK, &lock) || lock.l_type != F_UNLCK);
}

int lease_revoke(struct record *record)
{
	record->facts.lease++;
	return record_save(record, NULL);
}

static int lease_verify(const struct record *record, struct chaos_error *error)
{
	return lease_check(record) ? record_lease_failed(error) : 0;
}

void lease_attach(struct stream *stream, const struct record *record)
{
	stream->check_lease = lease_verify;
	stream->lease = record;
}
