// SPDX-License-Identifier: BSD-2-Clause
#include "state/logfile.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/system.h"
#include "base/vector.h"

#define PREVIOUS ".1"

static const char *const suffixes[LOGFILE_PARTS] = { ".log", ".old", ".lost" };

struct file {
	int folder;
	char path[NAME_MAX + 1];
};

struct loss {
	uint64_t bytes;
	int64_t cause; /* an errno */
};

static struct file file_of(const struct chaos_host *host, const char *name, bool previous,
			   enum logfile_part part)
{
	struct file file = { .folder = part == LOGFILE_LOSS ? host->run : host->logs };

	snprintf(file.path, sizeof(file.path), "%s%s%s%s",
		 part == LOGFILE_LOSS ? FOLDER_LOSSES "/" : "", name, suffixes[part],
		 previous ? PREVIOUS : "");
	return file;
}

static bool exists(struct file file)
{
	return !faccessat(file.folder, file.path, F_OK, 0);
}

static int move(struct file from, struct file to)
{
	return renameat(from.folder, from.path, to.folder, to.path);
}

static void erase(struct file file)
{
	unlinkat(file.folder, file.path, 0);
}

int logfile_open(const struct chaos_host *host, const char *name, bool previous,
		 enum logfile_part part, int flags)
{
	struct file file = file_of(host, name, previous, part);

	return openat(file.folder, file.path, flags | O_CLOEXEC | O_NOFOLLOW, 0600);
}

size_t logfile_loss_note(const struct chaos_host *host, const char *name, bool previous,
			 char note[LOGFILE_NOTE_SIZE])
{
	int fd = logfile_open(host, name, previous, LOGFILE_LOSS, O_RDONLY);
	struct loss loss = { 0 };
	char buffer[80];

	if (fd >= 0)
		read_fully(fd, &loss, sizeof(loss), 0);
	close_fd(&fd);
	if (!loss.bytes)
		return 0;
	return snprintf(note, LOGFILE_NOTE_SIZE,
			"\nchaos: %" PRIu64 " bytes of output were lost here: %.80s\n", loss.bytes,
			strerror_r((int)loss.cause, buffer, sizeof(buffer)));
}

/* errno has the cause, and keeps it. */
static void count_loss(const struct chaos_host *host, const char *name, size_t size)
{
	int cause = errno, fd = logfile_open(host, name, false, LOGFILE_LOSS, O_RDWR);
	struct loss loss = { 0 };

	if (fd < 0) {
		mkdirat(host->run, FOLDER_LOSSES, 0700);
		fd = logfile_open(host, name, false, LOGFILE_LOSS, O_RDWR | O_CREAT);
		if (fd >= 0 && host->on_output_lost)
			host->on_output_lost(name, cause);
	}
	if (fd >= 0 && read_fully(fd, &loss, sizeof(loss), 0) >= 0)
		write_fully_at(fd, &(struct loss){ loss.bytes + size, cause }, sizeof(loss), 0);
	close_fd(&fd);
	errno = cause;
}

static int open_with_room(const struct chaos_host *host, const char *name, size_t size)
{
	const int flags = O_WRONLY | O_APPEND | O_CREAT;
	int fd = logfile_open(host, name, false, LOGFILE_CURRENT, flags);

	if (fd < 0 || lseek(fd, 0, SEEK_END) + size <= LOGFILE_PART_MAX)
		return fd;
	close_fd(&fd);
	if (move(file_of(host, name, false, LOGFILE_CURRENT),
		 file_of(host, name, false, LOGFILE_OLD)))
		return -1;
	return logfile_open(host, name, false, LOGFILE_CURRENT, flags);
}

/* All of it or none, so that the count of what was lost is exact. */
static int put(const struct chaos_host *host, const char *name, const char *note, size_t note_size,
	       const void *bytes, size_t size)
{
	int fd = open_with_room(host, name, note_size + size), cause;
	off_t end;

	if (fd < 0)
		return -1;
	end = lseek(fd, 0, SEEK_END);
	cause = write_fully(fd, note, note_size) || write_fully(fd, bytes, size) ? errno : 0;
	if (cause)
		resize_file(fd, end);
	close_fd(&fd);
	errno = cause;
	return cause ? -1 : 0;
}

int logfile_append(const struct chaos_host *host, const char *name, const void *bytes, size_t size)
{
	char note[LOGFILE_NOTE_SIZE];
	size_t note_size = size ? logfile_loss_note(host, name, false, note) : 0;

	if (put(host, name, note, note_size, bytes, size)) {
		if (size)
			count_loss(host, name, size);
		return -1;
	}
	if (note_size)
		erase(file_of(host, name, false, LOGFILE_LOSS));
	return 0;
}

/* What is in the way goes first, as ext4 writes out a file that is renamed over another. */
static void move_log(const struct chaos_host *host, const char *from, const char *to, bool previous)
{
	for (enum logfile_part part = 0; part < LOGFILE_PARTS; part++) {
		erase(file_of(host, to, previous, part));
		move(file_of(host, from, false, part), file_of(host, to, previous, part));
	}
}

static void rotate(const struct chaos_host *host, const char *name)
{
	for (enum logfile_part part = 0; part < LOGFILE_PARTS; part++) {
		if (exists(file_of(host, name, false, part))) {
			move_log(host, name, name, true);
			return;
		}
	}
}

/* The mark is the record's sticky bit, as its contents need another lock than the console's. */
bool logfile_is_due(const struct record *record)
{
	struct stat status;

	return (record->facts.noted & NOTED_NEW_LOG) && !fstat(record->fd, &status) &&
	       !(status.st_mode & S_ISVTX);
}

void logfile_begin(const struct chaos_host *host, const struct record *record)
{
	if (!logfile_is_due(record))
		return;
	rotate(host, record->facts.name);
	fchmod(record->fd, S_IRUSR | S_IWUSR | S_ISVTX);
}

void logfile_rename(const struct chaos_host *host, const char *from, const char *to)
{
	rotate(host, to);
	move_log(host, from, to, false);
}

void logfile_remove(const struct chaos_host *host, const char *name)
{
	for (enum logfile_part part = 0; part < LOGFILE_PARTS; part++) {
		erase(file_of(host, name, true, part));
		erase(file_of(host, name, false, part));
	}
}

struct ended_log {
	struct timespec modified;
	char name[CONFIG_NAME_MAX + 1];
};

struct census {
	const struct chaos_host *host;
	struct vector ended;
	size_t in_use;
};

static bool name_is_in_use(int run, const char *name)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), FOLDER_NAMES "/%s", name);
	return !faccessat(run, path, F_OK, 0);
}

void logfile_note_refusal(const struct chaos_host *host, const char *name, const char *cause)
{
	char line[LOGFILE_NOTE_SIZE + sizeof(((struct chaos_error *)NULL)->message)];

	if (name_is_in_use(host->run, name) || !exists(file_of(host, name, false, LOGFILE_CURRENT)))
		return;
	snprintf(line, sizeof(line), "\nchaos: a later guest of this name did not start: %s\n",
		 cause);
	logfile_append(host, name, line, strlen(line));
}

static bool take_name(const char *file, const char *suffix, char name[CONFIG_NAME_MAX + 1])
{
	size_t length = strlen(file) - strlen(suffix);

	if (strlen(file) < strlen(suffix) || length > CONFIG_NAME_MAX ||
	    strcmp(file + length, suffix) != 0)
		return false;
	snprintf(name, CONFIG_NAME_MAX + 1, "%.*s", (int)length, file);
	return true;
}

/* One file stands for each name: its log, or without that its previous one. */
static bool stands_for(const struct chaos_host *host, const char *file,
		       char name[CONFIG_NAME_MAX + 1])
{
	return take_name(file, ".log", name) ||
	       (take_name(file, ".log" PREVIOUS, name) &&
		!exists(file_of(host, name, false, LOGFILE_CURRENT)));
}

static void count_log(const char *file, void *context)
{
	struct census *census = context;
	struct ended_log log = { 0 };
	struct stat status;

	if (!stands_for(census->host, file, log.name))
		return;
	if (name_is_in_use(census->host->run, log.name)) {
		census->in_use++;
		return;
	}
	if (fstatat(census->host->logs, file, &status, 0))
		return;
	log.modified = status.st_mtim;
	vector_add(&census->ended, &log, sizeof(log));
}

static int latest_first(const void *left, const void *right)
{
	const struct timespec *a = &((const struct ended_log *)left)->modified;
	const struct timespec *b = &((const struct ended_log *)right)->modified;

	if (a->tv_sec != b->tv_sec)
		return a->tv_sec < b->tv_sec ? 1 : -1;
	return (a->tv_nsec < b->tv_nsec) - (a->tv_nsec > b->tv_nsec);
}

size_t logfile_prune(const struct chaos_host *host, size_t keep)
{
	struct census census = { .host = host };
	struct ended_log *ended;

	folder_visit(host->logs, ".", count_log, &census);
	ended = census.ended.items;
	if (census.ended.count > keep)
		qsort(ended, census.ended.count, sizeof(*ended), latest_first);
	for (size_t i = keep; i < census.ended.count; i++)
		if (!name_is_in_use(host->run, ended[i].name))
			logfile_remove(host, ended[i].name);
	free(ended);
	return census.in_use;
}
