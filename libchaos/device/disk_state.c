// SPDX-License-Identifier: BSD-2-Clause
#include "device/disk_state.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "device/layer.h"
#include "device/write_count.h"
#include "state/generation.h"

#define SECTOR_SIZE 512
/* A save of the first release did not wait for the guest's last writes. */
#define LAST_WRITES_S 10

#define HAS_CHANGED "has changed since the save"
#define WAS_USED "is not as it was saved: a guest has run on it since the save"

/* A disk as it is now. */
struct disk {
	const struct config_disk *config;
	int fd;
	struct stat status;
	uint64_t size;
	struct stream *stream; /* of the save, whose owner may cancel a long read */
};

static int unreadable(const struct config_disk *disk, struct chaos_error *error)
{
	return error_errno(error, "cannot read disk \"%.400s\"", disk->target);
}

static int examine(struct disk *disk, struct chaos_error *error)
{
	off_t size = disk->fd < 0 ? -1 : lseek(disk->fd, 0, SEEK_END);

	if (size < 0 || fstat(disk->fd, &disk->status))
		return unreadable(disk->config, error);
	disk->size = size;
	/* blkback writes past the cache of a block device. */
	if (S_ISBLK(disk->status.st_mode))
		posix_fadvise(disk->fd, 0, 0, POSIX_FADV_DONTNEED);
	return 0;
}

/* 0 for a block device. */
static uint64_t modified_ns(const struct disk *disk)
{
	const struct timespec *time = &disk->status.st_mtim;

	return S_ISBLK(disk->status.st_mode) ? 0 : time->tv_sec * 1000000000ULL + time->tv_nsec;
}

struct reading {
	struct stream *stream;
	struct chaos_error *error;
};

static int is_cancelled(void *context)
{
	const struct reading *reading = context;

	return stream_report(reading->stream, reading->error);
}

static int take_outline(const struct disk *disk, uint64_t *digest, struct chaos_error *error)
{
	const struct digest_watcher watcher = { is_cancelled,
						&(struct reading){ disk->stream, error } };
	int result = digest_outline(disk->fd, disk->size, &watcher, digest);

	if (result == DIGEST_STOPPED)
		return -1;
	return result ? unreadable(disk->config, error) : 0;
}

static int describe(const struct disk *disk, struct save_disk *state, struct chaos_error *error)
{
	bool is_device = S_ISBLK(disk->status.st_mode);
	uint64_t used = is_device ? disk->size : (uint64_t)disk->status.st_blocks * SECTOR_SIZE;
	int result = DIGEST_TOO_LARGE;

	*state = (struct save_disk){ .vdev = vdev_number(disk->config->vdev),
				     .size = disk->size,
				     .modified_ns = modified_ns(disk) };
	if (used <= DIGEST_WHOLE_MAX)
		result = digest_whole(disk->fd, disk->size, &state->digest);
	if (result != DIGEST_TOO_LARGE) {
		state->covers = SAVE_DIGEST_WHOLE;
		return result ? unreadable(disk->config, error) : 0;
	}
	state->digest = 0;
	if (!is_device)
		return 0;
	state->covers = SAVE_DIGEST_OUTLINE;
	if (take_outline(disk, &state->digest, error) ||
	    generation_begin(disk->config, &state->generation, error))
		return -1;
	return generation_write(disk->config, state->generation + 1, error);
}

int disk_states_write(struct disk_states *states, const struct attached_disks *attached,
		      struct stream *stream, struct chaos_error *error)
{
	if (!attached->count)
		return 0;
	if (disks_settle(attached, error) || disks_flush(attached, error))
		return -1;
	for (; states->count < attached->count; states->count++) {
		const struct attached_disk *source = &attached->disks[states->count];
		struct disk disk = { .config = source->config, .fd = source->fd, .stream = stream };

		if (examine(&disk, error) || describe(&disk, &states->disks[states->count], error))
			return -1;
	}
	return stream_put(stream, SAVE_DISKS, states->disks,
			  states->count * sizeof(states->disks[0]), NULL, 0, error);
}

int disk_states_confirm(const struct disk_states *states, const struct attached_disks *attached,
			struct chaos_error *error)
{
	for (uint32_t i = 0; i < states->count; i++) {
		const struct attached_disk *disk = &attached->disks[i];
		uint64_t generation = states->disks[i].generation;

		if (generation &&
		    generation_seal(disk->config, generation, write_count_of(disk->fd), error))
			return -1;
	}
	return 0;
}

void disk_states_take(void *context, const struct stream *stream)
{
	struct disk_states *states = context;

	if (stream->type != SAVE_DISKS || stream->length > sizeof(states->disks))
		return;
	states->count = stream->length / sizeof(states->disks[0]);
	memcpy(states->disks, stream->payload, stream->length);
}

static int refuse(const struct disk *disk, const char *cause, struct chaos_error *error)
{
	return error_invalid(
		error,
		"disk \"%.400s\" %s, and the guest could corrupt it (put back the disk as it "
		"was, or use --force)",
		disk->config->target, cause);
}

static int check_content(const struct disk *disk, const struct save_disk *state,
			 struct chaos_error *error)
{
	uint64_t digest;
	int result;

	if (disk->size != state->size)
		return refuse(disk, "has another size than at the save", error);
	if (state->modified_ns && state->modified_ns == modified_ns(disk))
		return 0;
	if (state->covers == SAVE_DIGEST_OUTLINE) {
		if (take_outline(disk, &digest, error))
			return -1;
		return digest != state->digest ? refuse(disk, HAS_CHANGED, error) : 0;
	}
	if (state->covers == SAVE_DIGEST_WHOLE)
		result = digest_whole(disk->fd, disk->size, &digest);
	else if (state->covers == SAVE_DIGEST_SAMPLES)
		result = digest_samples(disk->fd, disk->size, &digest);
	else
		return refuse(disk, HAS_CHANGED " or was copied without its time", error);
	if (result < 0)
		return unreadable(disk->config, error);
	return result || digest != state->digest ? refuse(disk, HAS_CHANGED, error) : 0;
}

/* A device that this host knows under another series, or not at all, joins the save's. */
static int check_generation(const struct disk *disk, uint64_t saved, bool is_forced,
			    struct chaos_error *error)
{
	uint64_t now;

	if (generation_read(disk->config, &now, error))
		return -1;
	if (generation_is_past(saved, now))
		return is_forced ? 0 : refuse(disk, WAS_USED, error);
	return now == saved ? 0 : generation_write(disk->config, saved, error);
}

/* Only the host that made the save has a count, and only until a guest uses the device again. */
static int check_writes(const struct disk *disk, uint64_t generation, struct chaos_error *error)
{
	struct write_count then;

	if (generation_read_seal(disk->config, generation, &then, error))
		return -1;
	if (then.device && write_count_has_grown(disk->fd, then))
		return refuse(disk, HAS_CHANGED ": this host has written to it", error);
	return 0;
}

static int check_described(const struct disk *disk, const struct save_disk *state, bool is_forced,
			   struct chaos_error *error)
{
	bool is_counted = state->generation && S_ISBLK(disk->status.st_mode);

	if (!is_forced && ((is_counted && check_writes(disk, state->generation, error)) ||
			   check_content(disk, state, error)))
		return -1;
	return is_counted ? check_generation(disk, state->generation, is_forced, error) : 0;
}

/* The first release noted nothing, and counted no generations. So any that there is came later. */
static int check_undescribed(const struct disk *disk, bool is_forced, struct chaos_error *error)
{
	uint64_t generation;
	struct stat file;

	if (S_ISBLK(disk->status.st_mode)) {
		if (generation_read(disk->config, &generation, error))
			return -1;
		if (generation)
			return is_forced ? 0 : refuse(disk, WAS_USED, error);
		return generation_begin(disk->config, &generation, error) ?:
			       generation_write(disk->config, generation, error);
	}
	if (fstat(disk->stream->fd, &file))
		return error_errno(error, "cannot examine the file");
	if (is_forced || disk->status.st_mtime <= file.st_mtime + LAST_WRITES_S)
		return 0;
	return refuse(disk, "was modified after the save file", error);
}

static const struct save_disk *find(const struct disk_states *states,
				    const struct config_disk *disk)
{
	for (uint32_t i = 0; i < states->count; i++)
		if (states->disks[i].vdev == (uint32_t)vdev_number(disk->vdev))
			return &states->disks[i];
	return NULL;
}

int disk_states_check(const struct disk_states *states, const struct chaos_config *config,
		      const struct files *files, struct stream *stream, bool is_forced,
		      struct chaos_error *error)
{
	for (uint32_t i = 0; i < config->disk_count; i++) {
		const struct save_disk *state = find(states, &config->disks[i]);
		struct disk disk = { .config = &config->disks[i], .stream = stream };
		cleanup_close int fd = -1;

		if (!disk.config->writable || disk_is_private(config, disk.config))
			continue;
		fd = disk_reopen(files_get(files, FILE_DISK, i));
		disk.fd = fd;
		if (examine(&disk, error) ||
		    (state ? check_described(&disk, state, is_forced, error) :
			     check_undescribed(&disk, is_forced, error)))
			return -1;
	}
	return 0;
}
