// SPDX-License-Identifier: BSD-2-Clause
#include "state/record.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/system.h"

#define FIRST_CONFIG 1024
#define SECOND_CONFIG (FIRST_CONFIG + CONFIG_TEXT_MAX + 1)

_Static_assert(sizeof(struct record_facts) <= FIRST_CONFIG, "the facts must fit");

struct path {
	char text[16 + CONFIG_NAME_MAX + 1];
};

static struct path path_of(const char *folder, const char *key)
{
	struct path path;

	snprintf(path.text, sizeof(path.text), "%s/%.*s", folder, CONFIG_NAME_MAX, key);
	return path;
}

int record_create(struct record *record, int run)
{
	struct record_facts *facts = &record->facts;
	int cause;

	memset(record, 0, sizeof(*record));
	record->run = run;
	facts->magic = RECORD_MAGIC;
	facts->config_offset = SECOND_CONFIG;

	/* It has no name until it is whole and locked, so nobody takes it for abandoned. */
	record->fd = openat(run, FOLDER_PENDING, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
	if (record->fd < 0)
		return -1;
	if (uuid_random(facts->token) || flock(record->fd, LOCK_EX))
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

static bool is_terminated(const char *text, size_t size)
{
	return memchr(text, '\0', size);
}

int record_load(struct record *record)
{
	struct record_facts *facts = &record->facts;
	ssize_t size = read_fully(record->fd, facts, sizeof(*facts), 0);

	if (size < 0)
		return -1;
	if (size == sizeof(*facts) && facts->magic == RECORD_MAGIC &&
	    is_terminated(facts->token, UUID_SIZE) && is_terminated(facts->uuid, UUID_SIZE) &&
	    is_terminated(facts->predecessor, UUID_SIZE) &&
	    is_terminated(facts->lineage, UUID_SIZE) &&
	    is_terminated(facts->name, sizeof(facts->name)) &&
	    is_terminated(facts->spare_name, sizeof(facts->spare_name)))
		return 0;
	errno = EBADMSG;
	return -1;
}

static int take_lock(int fd, enum record_lock lock)
{
	struct stat status;

	if (TEMP_FAILURE_RETRY(flock(fd, LOCK_EX | (lock == RECORD_TRY ? LOCK_NB : 0))) ||
	    fstat(fd, &status))
		return -1;
	if (status.st_nlink)
		return 0;
	errno = ESTALE;
	return -1;
}

int record_open(struct record *record, int run, const char *folder, const char *key,
		enum record_lock lock)
{
	record->run = run;
	do {
		record->fd =
			openat(run, path_of(folder, key).text, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
		if (record->fd < 0)
			return -1;
		if ((lock == RECORD_PEEK || !take_lock(record->fd, lock)) && !record_load(record))
			return 0;
		record_close(record);
	} while (errno == ESTALE);
	return -1;
}

void record_close(struct record *record)
{
	/* A process that the caller forked meanwhile would keep the lock alive past close(). */
	if (record->fd >= 0) {
		int saved = errno;

		flock(record->fd, LOCK_UN);
		errno = saved;
	}
	close_fd(&record->fd);
}

static int write_at(int fd, const void *bytes, size_t size, off_t offset)
{
	const struct iovec part = { (void *)bytes, size };
	ssize_t written = pwritev(fd, &part, 1, offset);

	if (written == (ssize_t)size)
		return 0;
	if (written >= 0)
		errno = ENOSPC;
	return -1;
}

/* A new config goes beside the old one, and the facts then say which holds. */
int record_save(struct record *record, const char *config)
{
	struct record_facts *facts = &record->facts;
	uint32_t before = facts->config_offset;

	if (config) {
		facts->config_offset = before == FIRST_CONFIG ? SECOND_CONFIG : FIRST_CONFIG;
		if (write_at(record->fd, config, strlen(config) + 1, facts->config_offset)) {
			facts->config_offset = before;
			return -1;
		}
	}
	return write_at(record->fd, facts, sizeof(*facts), 0);
}

char *record_read_config(const struct record *record)
{
	char *text = malloc(CONFIG_TEXT_MAX + 1);
	ssize_t length;

	if (!text)
		return NULL;
	length = read_fully(record->fd, text, CONFIG_TEXT_MAX, record->facts.config_offset);
	if (length < 0) {
		free(text);
		return NULL;
	}
	text[length] = '\0';
	return text;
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

static struct path suspend_key(const struct record *record)
{
	struct path key;

	snprintf(key.text, sizeof(key.text), "%s.suspend", record->facts.token);
	return key;
}

int record_begin_suspend(const struct record *record)
{
	return record_link(record, FOLDER_PENDING, suspend_key(record).text) && errno != EEXIST ?
		       -1 :
		       0;
}

void record_end_suspend(const struct record *record)
{
	record_unlink(record, FOLDER_PENDING, suspend_key(record).text);
}

bool record_is_suspending(const struct record *record)
{
	return record->facts.suspension &&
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

	if (record_unlink(record, FOLDER_NAMES, facts->name) ||
	    record_unlink(record, FOLDER_NAMES, facts->spare_name) ||
	    (facts->suspension &&
	     record_unlink(record, FOLDER_PENDING, suspend_key(record).text)) ||
	    record_unlink(record, FOLDER_UUIDS, facts->uuid) ||
	    record_unlink(record, FOLDER_RESTARTING, facts->token) ||
	    record_unlink(record, FOLDER_DOMAINS, facts->token) ||
	    record_unlink(record, FOLDER_SHELLS, facts->token))
		return -1;
	/* Last, so that an erase that fails or is cut short is finished by the next command. */
	return record_commit(record) && errno != ENOENT ? -1 : 0;
}
