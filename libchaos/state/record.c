// SPDX-License-Identifier: BSD-2-Clause
#include "state/record.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "state/layer_folder.h"
#include "state/lease.h"

static struct short_text path_of(const char *folder, const char *key)
{
	return short_text("%s/%.*s", folder, CONFIG_NAME_MAX, key);
}

int record_create(struct record *record, int run)
{
	struct record_facts *facts = &record->facts;
	int cause;

	memset(record, 0, sizeof(*record));
	record->run = run;
	facts->magic = RECORD_MAGIC;

	/* It has no name until it is whole and locked, so nobody takes it for abandoned. */
	record->fd = openat(run, FOLDER_PENDING, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
	if (record->fd < 0)
		return -1;
	if (uuid_random(facts->token) || record_lock(record))
		goto close;
	memcpy(facts->uuid, facts->token, UUID_SIZE);
	if (record_save(record, NULL) || record_begin(record))
		goto close;
	if (!record_link(record, FOLDER_DOMAINS, facts->token))
		return 0;

	cause = errno;
	record_erase(record);
	errno = cause;
close:
	record_close(record);
	return -1;
}

static int try_lock(struct record *record)
{
	record->is_locked = !flock(record->fd, LOCK_EX | LOCK_NB);
	return record->is_locked ? 0 : -1;
}

int record_lock(struct record *record)
{
	struct patience patience = { .limit_ms = RECORD_PATIENCE_MS };

	while (!record->is_locked && try_lock(record))
		if (errno != EWOULDBLOCK || patience_nap(&patience))
			return -1;
	return 0;
}

void record_unlock(struct record *record)
{
	int saved = errno;

	if (record->is_locked)
		flock(record->fd, LOCK_UN);
	record->is_locked = false;
	errno = saved;
}

/* EWOULDBLOCK if it is another's for now, and ESTALE if it has been erased. */
static int try_to_own(struct record *record, enum record_lock lock)
{
	struct stat status;

	if (try_lock(record) || fstat(record->fd, &status) || record_load(record))
		return -1;
	if (status.st_nlink && (lock == RECORD_SEIZE || !lease_is_held(record)))
		return 0;
	errno = status.st_nlink ? EWOULDBLOCK : ESTALE;
	return -1;
}

int record_open(struct record *record, int run, const char *folder, const char *key,
		enum record_lock lock)
{
	const struct short_text path = path_of(folder, key);
	struct patience patience = { .limit_ms = RECORD_PATIENCE_MS };

	record->run = run;
	record->is_locked = record->has_lease = false;
	do {
		record->fd = openat(run, path.text, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
		if (record->fd < 0)
			return -1;
		if (!(lock == RECORD_PEEK ? record_load(record) : try_to_own(record, lock)))
			return 0;
		record_close(record);
	} while (errno == ESTALE ||
		 (errno == EWOULDBLOCK && lock != RECORD_TRY && !patience_nap(&patience)));
	return -1;
}

void record_close(struct record *record)
{
	if (record->fd < 0)
		return;
	/* A process that the caller forked meanwhile would keep the locks alive past close(). */
	if (record->has_lease)
		fcntl(record->fd, F_OFD_SETLK, &(struct flock){ .l_type = F_UNLCK });
	record->has_lease = false;
	record_unlock(record);
	close_fd(&record->fd);
}

int record_link(const struct record *record, const char *folder, const char *key)
{
	return link_open_file(record->fd, record->run, path_of(folder, key).text);
}

/* Only a rename replaces a link. The spare link is one that record_erase() knows of. */
int record_take_over(const struct record *record, const char *folder, const char *key)
{
	const char *token = record->facts.token;

	if (record_link(record, FOLDER_SHELLS, token))
		return -1;
	return renameat(record->run, path_of(FOLDER_SHELLS, token).text, record->run,
			path_of(folder, key).text);
}

/* Returns 1 or 0, or -1 if it cannot tell. */
static int find_link(const struct record *record, const char *folder, const char *key)
{
	struct stat ours, theirs;

	if (!*key)
		return 0;
	if (fstatat(record->run, path_of(folder, key).text, &theirs, 0))
		return errno == ENOENT ? 0 : -1;
	return fstat(record->fd, &ours) ? -1 : ours.st_ino == theirs.st_ino;
}

bool record_has_link(const struct record *record, const char *folder, const char *key)
{
	return find_link(record, folder, key) > 0;
}

int record_move(const struct record *record, const char *from, const char *to)
{
	const char *token = record->facts.token;

	return renameat(record->run, path_of(from, token).text, record->run,
			path_of(to, token).text);
}

int record_begin(const struct record *record)
{
	return record_link(record, FOLDER_PENDING, record->facts.token) && errno != EEXIST ? -1 : 0;
}

int record_commit(const struct record *record)
{
	return unlinkat(record->run, path_of(FOLDER_PENDING, record->facts.token).text, 0);
}

bool record_is_pending(const struct record *record)
{
	return record_has_link(record, FOLDER_PENDING, record->facts.token);
}

static struct short_text suspend_key(const struct record *record)
{
	return short_text("%s.suspend", record->facts.token);
}

int record_begin_suspend(const struct record *record)
{
	bool failed = record_link(record, FOLDER_PENDING, suspend_key(record).text);

	return failed && errno != EEXIST ? -1 : 0;
}

int record_end_suspend(const struct record *record)
{
	return record_unlink(record, FOLDER_PENDING, suspend_key(record).text);
}

bool record_is_suspending(const struct record *record)
{
	return record->facts.lease &&
	       record_has_link(record, FOLDER_PENDING, suspend_key(record).text);
}

/* A record may name a key that it failed to claim, which is then another guest's. */
int record_unlink(const struct record *record, const char *folder, const char *key)
{
	int found = find_link(record, folder, key);

	if (found <= 0)
		return found;
	return unlinkat(record->run, path_of(folder, key).text, 0) && errno != ENOENT ? -1 : 0;
}

int record_erase(const struct record *record)
{
	const struct record_facts *facts = &record->facts;

	if ((facts->has_layer_folder && layer_folder_remove(facts->token)) ||
	    record_unlink(record, FOLDER_NAMES, facts->name) ||
	    record_unlink(record, FOLDER_NAMES, facts->spare_name) ||
	    (facts->lease && record_unlink(record, FOLDER_PENDING, suspend_key(record).text)) ||
	    record_unlink(record, FOLDER_UUIDS, facts->uuid) ||
	    record_unlink(record, FOLDER_RESTARTING, facts->token) ||
	    (facts->is_retained && record_unlink(record, FOLDER_RETAINED, facts->token)) ||
	    record_unlink(record, FOLDER_TEMPLATES, facts->template_key) ||
	    record_unlink(record, FOLDER_DOMAINS, facts->token) ||
	    record_unlink(record, FOLDER_SHELLS, facts->token))
		return -1;
	/* Last, so that an erase that fails or is cut short is finished by the next command. */
	return record_commit(record) && errno != ENOENT ? -1 : 0;
}
