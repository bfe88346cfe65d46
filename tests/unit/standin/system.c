// SPDX-License-Identifier: BSD-2-Clause
/*
 * The C library's part. The host's own folders lie below the current one, so a test never sees
 * this machine's. A call that can fail for want of room, memory or descriptors is a step.
 */
#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/error.h"
#include "config/config.h"
#include "fault.h"

int daemon_socket = -1;

static const char *rooted(const char *path)
{
	static const char *const folders[] = { "/dev/", "/run/", "/sys/", "/var/" };

	for (size_t i = 0; i < COUNT_OF(folders); i++)
		if (!strncmp(path, folders[i], strlen(folders[i])))
			return path + 1;
	return path;
}

/* Whatever mode is asked for, these two give their own. */
STAND_IN(openat);
int __wrap_openat(int dir, const char *path, int flags, ...)
{
	return fault() ?: __real_openat(dir, rooted(path), flags, 0600);
}

STAND_IN(open);
int __wrap_open(const char *path, int flags, ...)
{
	return fault() ?: __real_open(rooted(path), flags, 0600);
}

STAND_IN(mkdir);
int __wrap_mkdir(const char *path, mode_t mode)
{
	return fault() ?: __real_mkdir(rooted(path), mode);
}

STAND_IN(stat);
int __wrap_stat(const char *path, struct stat *status)
{
	return __real_stat(rooted(path), status);
}

STAND_IN(access);
int __wrap_access(const char *path, int mode)
{
	return __real_access(rooted(path), mode);
}

STAND_IN(pwritev);
ssize_t __wrap_pwritev(int fd, const struct iovec *parts, int count, off_t offset)
{
	return fault() ?: __real_pwritev(fd, parts, count, offset);
}

STAND_IN(linkat);
int __wrap_linkat(int from_dir, const char *from, int to_dir, const char *to, int flags)
{
	return fault() ?: __real_linkat(from_dir, from, to_dir, to, flags);
}

STAND_IN(symlinkat);
int __wrap_symlinkat(const char *text, int dir, const char *path)
{
	return fault() ?: __real_symlinkat(text, dir, path);
}

STAND_IN(renameat);
int __wrap_renameat(int from_dir, const char *from, int to_dir, const char *to)
{
	return fault() ?: __real_renameat(from_dir, from, to_dir, to);
}

STAND_IN(unlinkat);
int __wrap_unlinkat(int dir, const char *path, int flags)
{
	return fault() ?: __real_unlinkat(dir, path, flags);
}

STAND_IN(fsync);
int __wrap_fsync(int fd UNUSED)
{
	return fault();
}

STAND_IN(fdatasync);
int __wrap_fdatasync(int fd UNUSED)
{
	return fault();
}

STAND_IN(connect);
int __wrap_connect(int fd, __CONST_SOCKADDR_ARG address UNUSED, socklen_t size UNUSED)
{
	errno = ENOENT;
	return daemon_socket < 0 || dup2(daemon_socket, fd) < 0 ? -1 : 0;
}

/* There is no other process, so the wait would be for a lock of this one's own. */
STAND_IN(patience_nap);
int __wrap_patience_nap(struct patience *patience UNUSED)
{
	fault_report(__FILE__, __LINE__, "it waits for itself");
}

/* These three stand for the heap. Each of a config's many allocations would be the same step. */
STAND_IN(allocate);
void *__wrap_allocate(size_t size, struct chaos_error *error)
{
	return fault_with(error) ? NULL : __real_allocate(size, error);
}

STAND_IN(config_parse);
struct chaos_config *__wrap_config_parse(const char *text, const char *origin,
					 const char *const *overrides, struct chaos_error *error)
{
	return fault_with(error) ? NULL : __real_config_parse(text, origin, overrides, error);
}

STAND_IN(config_format);
char *__wrap_config_format(const struct chaos_config *config, struct chaos_error *error)
{
	return fault_with(error) ? NULL : __real_config_format(config, error);
}
