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

struct path {
	char text[16 + CONFIG_NAME_MAX + 1];
};

static struct path path_of(const char *folder, const char *key)
{
	struct path path;

	snprintf(path.text, sizeof(path.text), "%s/%s", folder, key);
	return path;
}

int record_create(struct record *record, int run)
{
	struct record_facts *facts = &record->facts;

	memset(record, 0, sizeof(*record));
	record->run = run;
	facts->magic = RECORD_MAGIC;
	facts->config_offset = sizeof(*facts);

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

	record_erase(record);
close:
	record_close(record);
	return -1;
}

static bool is_terminated(const char *text, size_t size)
{
	return memchr(text, '\0', size);
}

static int load(struct record *record)
{
	struct record_facts *facts = &record->facts;
	ssize_t size = read_fully(record->fd, facts, sizeof(*facts), 0);

	if (size < 0)
		return -1;
	if (size == sizeof(*facts) && facts->magic == RECORD_MAGIC &&
	    is_terminated(facts->token, UUID_SIZE) && is_terminated(facts->uuid, UUID_SIZE) &&
	    is_terminated(facts->lineage, UUID_SIZE) &&
	    is_terminated(facts->name, sizeof(facts->name)))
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
		if ((lock == RECORD_PEEK || !take_lock(record->fd, lock)) && !load(record))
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

int record_save(const struct record *record, const char *config)
{
	const struct iovec parts[] = {
		{ (void *)&record->facts, sizeof(record->facts) },
		{ (void *)config, config ? strlen(config) : 0 },
	};
	ssize_t written = pwritev(record->fd, parts, COUNT_OF(parts), 0);

	if (written == (ssize_t)(parts[0].iov_len + parts[1].iov_len))
		return 0;
	if (written >= 0)
		errno = ENOSPC;
	return -1;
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
	struct path path = path_of(folder, key);
	char self[32];

	if (!linkat(record->fd, "", record->run, path.text, AT_EMPTY_PATH))
		return 0;
	if (errno != ENOENT)
		return -1;
	/* The slower way, for a caller without CAP_DAC_READ_SEARCH. */
	snprintf(self, sizeof(self), "/proc/self/fd/%d", record->fd);
	return linkat(AT_FDCWD, self, record->run, path.text, AT_SYMLINK_FOLLOW);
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

bool record_has_link(const struct record *record, const char *folder, const char *key)
{
	struct stat ours, theirs;

	return *key && !fstatat(record->run, path_of(folder, key).text, &theirs, 0) &&
	       !fstat(record->fd, &ours) && ours.st_ino == theirs.st_ino;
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

/* A record may name a key that it failed to claim, which is then another guest's. */
static void unlink_if_ours(const struct record *record, const char *folder, const char *key)
{
	if (record_has_link(record, folder, key))
		unlinkat(record->run, path_of(folder, key).text, 0);
}

void record_erase(const struct record *record)
{
	const struct record_facts *facts = &record->facts;
	int saved = errno;

	unlink_if_ours(record, FOLDER_NAMES, facts->name);
	unlink_if_ours(record, FOLDER_UUIDS, facts->uuid);
	unlink_if_ours(record, FOLDER_RESTARTING, facts->token);
	unlink_if_ours(record, FOLDER_DOMAINS, facts->token);
	unlink_if_ours(record, FOLDER_SHELLS, facts->token);
	/* Last, so that an erase that is cut short is finished by the next command. */
	record_commit(record);
	errno = saved;
}
