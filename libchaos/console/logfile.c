// SPDX-License-Identifier: BSD-2-Clause
#include "console/logfile.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/system.h"
#include "state/record.h"

struct file_name {
	char text[NAME_MAX + 1];
};

static struct file_name file_name(const char *name, const char *part)
{
	struct file_name file;

	snprintf(file.text, sizeof(file.text), "%s%s", name, part);
	return file;
}

int logfile_open(int logs, const char *name, const char *part, int flags)
{
	return openat(logs, file_name(name, part).text, flags | O_CLOEXEC | O_NOFOLLOW, 0600);
}

int logfile_append(int logs, const char *name, const void *bytes, size_t size)
{
	const int flags = O_WRONLY | O_APPEND | O_CREAT;
	int fd = logfile_open(logs, name, LOGFILE_CURRENT, flags), result;

	if (fd >= 0 && lseek(fd, 0, SEEK_END) + size > LOGFILE_PART_MAX) {
		close_fd(&fd);
		if (!renameat(logs, file_name(name, LOGFILE_CURRENT).text, logs,
			      file_name(name, LOGFILE_OLD).text))
			fd = logfile_open(logs, name, LOGFILE_CURRENT, flags);
	}
	if (fd < 0)
		return -1;
	result = write_fully(fd, bytes, size);
	close_fd(&fd);
	return result;
}

void logfile_remove(int logs, const char *name)
{
	unlinkat(logs, file_name(name, LOGFILE_OLD).text, 0);
	unlinkat(logs, file_name(name, LOGFILE_CURRENT).text, 0);
}

void logfile_rename(int logs, const char *from, const char *to)
{
	logfile_remove(logs, to);
	renameat(logs, file_name(from, LOGFILE_OLD).text, logs, file_name(to, LOGFILE_OLD).text);
	renameat(logs, file_name(from, LOGFILE_CURRENT).text, logs,
		 file_name(to, LOGFILE_CURRENT).text);
}

struct ended_log {
	struct timespec modified;
	char name[CONFIG_NAME_MAX + 1];
};

struct census {
	int logs;
	int run;
	struct ended_log *ended;
	size_t count;
	size_t room;
	size_t in_use;
};

static bool name_is_in_use(int run, const char *name)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), FOLDER_NAMES "/%s", name);
	return !faccessat(run, path, F_OK, 0);
}

static void count_log(const char *file, void *context)
{
	struct census *census = context;
	const char *part = strrchr(file, '.');
	struct ended_log log = { 0 };
	struct stat status;

	if (!part || strcmp(part, LOGFILE_CURRENT) != 0 || part - file > CONFIG_NAME_MAX)
		return;
	memcpy(log.name, file, part - file);
	if (name_is_in_use(census->run, log.name)) {
		census->in_use++;
		return;
	}
	if (fstatat(census->logs, file, &status, 0))
		return;
	if (census->count == census->room) {
		size_t room = 2 * census->room + 64;
		struct ended_log *larger = reallocarray(census->ended, room, sizeof(*larger));

		if (!larger)
			return;
		census->ended = larger;
		census->room = room;
	}
	log.modified = status.st_mtim;
	census->ended[census->count++] = log;
}

static int latest_first(const void *left, const void *right)
{
	const struct timespec *a = &((const struct ended_log *)left)->modified;
	const struct timespec *b = &((const struct ended_log *)right)->modified;

	if (a->tv_sec != b->tv_sec)
		return a->tv_sec < b->tv_sec ? 1 : -1;
	return (a->tv_nsec < b->tv_nsec) - (a->tv_nsec > b->tv_nsec);
}

size_t logfile_prune(int logs, int run, size_t keep)
{
	struct census census = { .logs = logs, .run = run };

	folder_visit(logs, ".", count_log, &census);
	if (census.count > keep)
		qsort(census.ended, census.count, sizeof(*census.ended), latest_first);
	for (size_t i = keep; i < census.count; i++)
		if (!name_is_in_use(run, census.ended[i].name))
			logfile_remove(logs, census.ended[i].name);
	free(census.ended);
	return census.in_use;
}
