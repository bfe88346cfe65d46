// SPDX-License-Identifier: BSD-2-Clause
#include "state/generation.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "state/folders.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define FOLDER STATE_FOLDER "/disks"
#define SERIES_SHIFT 32

static int open_file(const struct config_disk *disk, int flags)
{
	char path[sizeof(FOLDER) + 24];

	snprintf(path, sizeof(path), FOLDER "/%016" PRIx64,
		 (uint64_t)XXH3_64bits(disk->target, strlen(disk->target)));
	return open(path, flags | O_CLOEXEC, 0600);
}

static int failed(const struct config_disk *disk, struct chaos_error *error)
{
	return error_errno(error, "cannot keep track of disk \"%.400s\" in " FOLDER, disk->target);
}

int generation_read(const struct config_disk *disk, uint64_t *generation, struct chaos_error *error)
{
	int fd = open_file(disk, O_RDONLY);
	bool is_read;

	*generation = 0;
	is_read =
		fd < 0 ? errno == ENOENT : read_fully(fd, generation, sizeof(*generation), 0) >= 0;
	close_fd(&fd);
	return is_read ? 0 : failed(disk, error);
}

int generation_write(const struct config_disk *disk, uint64_t generation, struct chaos_error *error)
{
	int folder = folders_open_state(FOLDER, error), fd;
	bool is_written;

	if (folder < 0)
		return -1;
	fd = open_file(disk, O_WRONLY | O_CREAT);
	is_written = fd >= 0 && !write_fully_at(fd, &generation, sizeof(generation), 0) &&
		     !fdatasync(fd) && (!fsync(folder) || errno == EINVAL);
	close_fd(&fd);
	close_fd(&folder);
	return is_written ? 0 : failed(disk, error);
}

int generation_begin(const struct config_disk *disk, uint64_t *generation,
		     struct chaos_error *error)
{
	uint32_t series;

	if (generation_read(disk, generation, error))
		return -1;
	if (*generation)
		return 0;
	if (random_bytes(&series, sizeof(series)))
		return error_errno(error, "cannot get random bytes");
	*generation = (uint64_t)series << SERIES_SHIFT | 1;
	return 0;
}

bool generation_is_past(uint64_t generation, uint64_t now)
{
	return generation >> SERIES_SHIFT == now >> SERIES_SHIFT && generation < now;
}

int generation_advance(const struct config_disk *disk, int pin, struct chaos_error *error)
{
	uint64_t generation;
	struct stat status;

	if (!disk->writable || (!fstat(pin, &status) && !S_ISBLK(status.st_mode)))
		return 0;
	if (generation_read(disk, &generation, error))
		return -1;
	return generation ? generation_write(disk, generation + 1, error) : 0;
}
