// SPDX-License-Identifier: BSD-2-Clause
#include "state/generation.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "state/folders.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define FOLDER STATE_FOLDER "/disks"
#define SERIES_SHIFT 32

struct contents {
	uint64_t generation;
	struct write_count count;
};

static int open_file(const struct config_disk *disk, int flags)
{
	return open(formatted(FOLDER "/%016" PRIx64,
			      (uint64_t)XXH3_64bits(disk->target, strlen(disk->target))),
		    flags | O_CLOEXEC, 0600);
}

static int failed(const struct config_disk *disk, struct chaos_error *error)
{
	return error_errno(error, "cannot keep track of disk \"%.400s\" in " FOLDER, disk->target);
}

static int read_contents(const struct config_disk *disk, struct contents *contents,
			 struct chaos_error *error)
{
	cleanup_close int fd = open_file(disk, O_RDONLY);

	*contents = (struct contents){ 0 };
	if (fd < 0 ? errno != ENOENT : read_fully(fd, contents, sizeof(*contents), 0) < 0)
		return failed(disk, error);
	return 0;
}

int generation_read(const struct config_disk *disk, uint64_t *generation, struct chaos_error *error)
{
	struct contents contents;
	int result = read_contents(disk, &contents, error);

	*generation = contents.generation;
	return result;
}

int generation_read_seal(const struct config_disk *disk, uint64_t generation,
			 struct write_count *count, struct chaos_error *error)
{
	struct contents contents;
	int result = read_contents(disk, &contents, error);

	*count = contents.generation == generation ? contents.count : (struct write_count){ 0 };
	return result;
}

int generation_seal(const struct config_disk *disk, uint64_t generation, struct write_count count,
		    struct chaos_error *error)
{
	const struct contents contents = { generation, count };
	cleanup_close int folder = folders_open_state(FOLDER, error), fd = -1;

	if (folder < 0)
		return -1;
	fd = open_file(disk, O_WRONLY | O_CREAT);
	if (fd < 0 || write_fully_at(fd, &contents, sizeof(contents), 0) || fdatasync(fd) ||
	    (fsync(folder) && errno != EINVAL))
		return failed(disk, error);
	return 0;
}

int generation_write(const struct config_disk *disk, uint64_t generation, struct chaos_error *error)
{
	return generation_seal(disk, generation, (struct write_count){ 0 }, error);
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
