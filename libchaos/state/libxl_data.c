// SPDX-License-Identifier: BSD-2-Clause
#include "state/libxl_data.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define PATH_FORMAT "/var/lib/xen/userdata-%c.%u.%s.%s"
#define LOCK_PATIENCE_MS 10000

struct short_text libxl_data_path(const struct libxl_data *data, const char *kind)
{
	return short_text(PATH_FORMAT, 'd', data->domid, data->uuid, kind);
}

static struct short_text lock_path(const struct libxl_data *data)
{
	return short_text(PATH_FORMAT, 'l', data->domid, data->uuid, "domain-userdata-lock");
}

/* Its holder removes the file before letting go, so only one that still has its name counts. */
int libxl_data_lock(struct libxl_data *data)
{
	struct patience patience = { .limit_ms = LOCK_PATIENCE_MS };

	do {
		cleanup_close int fd =
			open(lock_path(data).text, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
		struct stat status;

		if (fd < 0)
			return -1;
		if (!flock(fd, LOCK_EX | LOCK_NB) && !fstat(fd, &status) && status.st_nlink) {
			data->lock = take_fd(&fd);
			return 0;
		}
	} while (!patience_nap(&patience));
	return -1;
}

void libxl_data_unlock(struct libxl_data *data)
{
	int saved = errno;

	if (data->lock >= 0)
		unlink(lock_path(data).text);
	close_fd(&data->lock);
	errno = saved;
}
