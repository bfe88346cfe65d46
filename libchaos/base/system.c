// SPDX-License-Identifier: BSD-2-Clause
#include "base/system.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <time.h>
#include <unistd.h>

#include "base/cleanup.h"

struct short_text short_text(const char *format, ...)
{
	struct short_text result;

	FORMAT_ARGUMENTS(result.text, format);
	return result;
}

ssize_t read_fully(int fd, void *buffer, size_t size, off_t offset)
{
	size_t done = 0;

	while (done < size) {
		ssize_t count = pread(fd, (char *)buffer + done, size - done, offset + done);

		if (!count)
			break;
		if (count < 0 && errno != EINTR)
			return -1;
		if (count > 0)
			done += count;
	}
	return done;
}

int write_fully(int fd, const void *buffer, size_t size)
{
	size_t done = 0;

	while (done < size) {
		ssize_t count = write(fd, (const char *)buffer + done, size - done);

		if (count < 0 && errno != EINTR)
			return -1;
		if (count > 0)
			done += count;
	}
	return 0;
}

static bool is_past_limit(uint64_t size)
{
	struct rlimit limit;

	errno = EFBIG;
	return !getrlimit(RLIMIT_FSIZE, &limit) && size > limit.rlim_cur;
}

int write_fully_at(int fd, const void *buffer, size_t size, off_t offset)
{
	if (is_past_limit(offset + size) || lseek(fd, offset, SEEK_SET) < 0)
		return -1;
	return write_fully(fd, buffer, size);
}

int resize_file(int fd, off_t size)
{
	return is_past_limit(size) ? -1 : ftruncate(fd, size);
}

bool read_line(char *line, size_t size, const char *format, ...)
{
	char path[PATH_MAX];
	cleanup_close int fd = -1;
	ssize_t length;

	FORMAT_ARGUMENTS(path, format);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	length = fd < 0 ? -1 : read(fd, line, size - 1);
	line[length > 0 ? length - (line[length - 1] == '\n') : 0] = '\0';
	return length > 0;
}

FILE *fopen_path(const char *format, ...)
{
	char path[PATH_MAX];

	FORMAT_ARGUMENTS(path, format);
	return fopen(path, "re");
}

void close_fd(int *fd)
{
	int saved = errno;

	if (*fd >= 0)
		close(*fd);
	*fd = -1;
	errno = saved;
}

/*
 * By name, as statfs() may give the type that the server has underneath. The mount is found by
 * its device, as its id is another in each mount namespace.
 */
bool is_on_network(int fd)
{
	static const char *const types[] = { "nfs",  "ceph", "cifs",  "smb",
					     "fuse", "gfs2", "ocfs2", "9p" };
	cleanup_stdio FILE *mounts = fopen_path("/proc/self/mountinfo");
	struct stat status = { 0 };
	bool found = false;
	char device[32], *line = NULL;
	size_t room = 0;

	if (!mounts)
		return false;
	fstat(fd, &status);
	snprintf(device, sizeof(device), " %u:%u ", major(status.st_dev), minor(status.st_dev));
	while (getline(&line, &room, mounts) > 0) {
		const char *type = strstr(line, " - ");

		if (!type || !strstr(line, device))
			continue;
		for (size_t i = 0; i < COUNT_OF(types); i++)
			found |= !strncmp(type + 3, types[i], strlen(types[i]));
		/* A local disk behind FUSE. */
		found &= strncmp(type + 3, "fuseblk", 7) != 0;
	}
	free(line);
	return found;
}

int link_open_file(int fd, int dir, const char *path)
{
	if (!linkat(fd, "", dir, path, AT_EMPTY_PATH))
		return 0;
	if (errno != ENOENT)
		return -1;
	/* The slower way, for a caller without CAP_DAC_READ_SEARCH. */
	return linkat(AT_FDCWD, formatted("/proc/self/fd/%d", fd), dir, path, AT_SYMLINK_FOLLOW);
}

int watch_for_writes(int inotify, int fd)
{
	return inotify_add_watch(inotify, formatted("/proc/self/fd/%d", fd),
				 IN_MODIFY | IN_MOVE_SELF);
}

void discard_input(int fd)
{
	char buffer[4096];

	while (read(fd, buffer, sizeof(buffer)) == sizeof(buffer))
		;
}

/* getrandom() never cuts a read of up to 256 bytes short. */
int random_bytes(void *buffer, size_t size)
{
	return TEMP_FAILURE_RETRY(getrandom(buffer, size, 0)) == (ssize_t)size ? 0 : -1;
}

int64_t monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000 + now.tv_nsec;
}

int64_t monotonic_ms(void)
{
	return monotonic_ns() / 1000000;
}

int folder_visit(int dir, const char *folder, void (*visit)(const char *name, void *context),
		 void *context)
{
	int fd = openat(dir, folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	DIR *stream = fd < 0 ? NULL : fdopendir(fd);
	const struct dirent *entry;

	if (!stream) {
		close_fd(&fd);
		return -1;
	}
	while ((entry = readdir(stream)))
		if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
			visit(entry->d_name, context);
	closedir(stream);
	return 0;
}

/* The state follows the name, which is in parentheses. */
bool process_is_stopped(pid_t pid)
{
	const char *name_end = NULL;
	char line[64];

	if (read_line(line, sizeof(line), "/proc/%d/task/%d/stat", pid, pid))
		name_end = strrchr(line, ')');
	return name_end && (!strncmp(name_end, ") T", 3) || !strncmp(name_end, ") t", 3));
}

int reopen(int fd, int flags)
{
	return open(formatted("/proc/self/fd/%d", fd), flags | O_CLOEXEC);
}

uint64_t realtime_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

int thread_start_quiet(pthread_t *thread, void *(*run)(void *), void *context)
{
	sigset_t all, before;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	errno = pthread_create(thread, NULL, run, context);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return errno ? -1 : 0;
}
