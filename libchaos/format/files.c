// SPDX-License-Identifier: BSD-2-Clause
#include "format/files.h"

#include <fcntl.h>
#include <sys/stat.h>

static uint32_t find(const struct files *files, enum file_role role, uint32_t index)
{
	uint32_t at = 0;

	while (at < files->count &&
	       (files->labels[at].role != role || files->labels[at].index != index))
		at++;
	return at;
}

int files_put(struct files *files, enum file_role role, uint32_t index, int fd)
{
	uint32_t at = find(files, role, index);

	if (fd >= 0 && at == FILES_MAX) {
		close_fd(&fd);
		errno = EMFILE;
	}
	if (fd < 0)
		return -1;
	if (at < files->count)
		close_fd(&files->fds[at]);
	else
		files->labels[files->count++] = (struct file_label){ role, index };
	files->fds[at] = fd;
	return 0;
}

int files_get(const struct files *files, enum file_role role, uint32_t index)
{
	uint32_t at = find(files, role, index);

	return at < files->count ? files->fds[at] : -1;
}

int files_take(struct files *files, enum file_role role)
{
	uint32_t at = find(files, role, 0);

	return at < files->count ? take_fd(&files->fds[at]) : -1;
}

void files_close(struct files *files)
{
	while (files->count)
		close_fd(&files->fds[--files->count]);
}

/* Only a regular file is opened in earnest, as opening a device can set it off. */
static int open_warily(const struct opener *opener, enum file_role role, const char *what,
		       const char *path, struct chaos_error *error)
{
	cleanup_close int pin = opener->open(opener->context, role, what, path, error);
	struct stat status;
	int fd;

	if (pin < 0 || role == FILE_DISK)
		return take_fd(&pin);
	if (!fstat(pin, &status) && !S_ISREG(status.st_mode))
		return error_invalid(error, "%s \"%.400s\" is not a file", what, path);
	fd = reopen(pin, O_RDONLY);
	return fd < 0 ? error_errno(error, "cannot open %s \"%.400s\"", what, path) : fd;
}

int files_open(struct files *files, enum file_role role, uint32_t index, const char *path,
	       const struct opener *opener, struct chaos_error *error)
{
	static const char names[][9] = { [FILE_KERNEL] = "kernel",
					 [FILE_RAMDISK] = "ramdisk",
					 [FILE_USERDATA] = "userdata",
					 [FILE_DISK] = "disk" };
	/* O_NONBLOCK, or a FIFO would hang here instead of being refused. */
	int flags = role == FILE_DISK ? O_PATH : O_RDONLY | O_NOCTTY | O_NONBLOCK;
	int fd;

	if (!path)
		return 0;
	fd = opener ? open_warily(opener, role, names[role], path, error) :
		      open(path, flags | O_CLOEXEC);
	if (opener && fd < 0)
		return -1;
	if (files_put(files, role, index, fd))
		return error_errno(error, "cannot open %s \"%.400s\"", names[role], path);
	return 0;
}
