// SPDX-License-Identifier: BSD-2-Clause
#include "state/manifest.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#define MANIFEST "manifest"

const struct stream_format baked_format = { BAKED_MAGIC, BAKED_VERSION, "a baked guest" };
const struct stream_format baked_export_format = { BAKED_EXPORT_MAGIC, BAKED_VERSION,
						   "an exported image" };

uint32_t baked_file_count(const struct baked *baked)
{
	return BAKED_FIRST_DISK + baked->config->disk_count;
}

struct short_text baked_file_name(const struct baked *baked, uint32_t file)
{
	if (file < BAKED_FIRST_DISK)
		return short_text(file == BAKED_STATE ? "state" : "memory");
	return short_text("%s.img", baked->config->disks[file - BAKED_FIRST_DISK].vdev);
}

static int open_file(int folder, const char *name, struct chaos_error *error)
{
	int fd = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct stat status;

	if (fd >= 0 && !fstat(fd, &status) && S_ISREG(status.st_mode))
		return fd;
	if (fd < 0 && errno != ENOENT && errno != ELOOP)
		return error_errno(error, "cannot open its file \"%s\"", name);
	close_fd(&fd);
	return error_invalid(error, "it is damaged: it has no file \"%s\"", name);
}

int baked_file_open(const struct baked *baked, uint32_t file, struct chaos_error *error)
{
	return open_file(baked->folder, baked_file_name(baked, file).text, error);
}

int baked_failed(const struct baked *baked, struct chaos_error *error)
{
	return error_prefix(error, "baked image \"%s\"", baked->name);
}

static int get_guest(struct baked *baked, struct stream *stream, struct chaos_error *error)
{
	if (stream_get(stream, error))
		return -1;
	baked->config = stream_take_guest(stream, &baked->guest, "its config", NULL, error);
	if (!baked->config)
		return -1;
	if ((baked->guest.flags & SAVE_FROM_PEER) || baked->config->type != CONFIG_PVH ||
	    baked->config->baked)
		return stream_refuse(stream, error);
	return 0;
}

int manifest_get(struct baked *baked, struct stream *stream, struct chaos_error *error)
{
	size_t size;

	if (get_guest(baked, stream, error) || stream_get(stream, error))
		return -1;
	size = baked_file_count(baked) * sizeof(*baked->files);
	if (stream->type != BAKED_FILES || stream->length != sizeof(baked->baked_ns) + size)
		return stream_refuse(stream, error);
	memcpy(&baked->baked_ns, stream->payload, sizeof(baked->baked_ns));
	memcpy(baked->files, (char *)stream->payload + sizeof(baked->baked_ns), size);
	for (uint32_t file = 0; file < baked_file_count(baked); file++)
		if (baked->files[file].size > BAKED_FILE_MAX)
			return stream_refuse(stream, error);
	return 0;
}

int manifest_put(const struct baked *baked, struct stream *stream, struct chaos_error *error)
{
	if (stream_put_guest(stream, &baked->guest, baked->config, error))
		return -1;
	return stream_put(stream, BAKED_FILES, &baked->baked_ns, sizeof(baked->baked_ns),
			  baked->files, baked_file_count(baked) * sizeof(*baked->files), error);
}

int manifest_read(struct baked *baked, struct chaos_error *error)
{
	cleanup_close int fd = open_file(baked->folder, MANIFEST, error);
	cleanup_stream struct stream stream = { .fd = fd,
						.noun = "its manifest",
						.format = &baked_format };

	if (fd < 0 || manifest_get(baked, &stream, error) ||
	    stream_expect(&stream, SAVE_END, error) || stream_check_end(&stream, error))
		return baked_failed(baked, error);
	baked->id = stream.checksum;
	return 0;
}

int manifest_write(struct baked *baked, const struct draft *draft, struct chaos_error *error)
{
	cleanup_close int fd = draft_add(draft, MANIFEST, error);
	struct stream stream = { .fd = fd, .noun = "the image", .format = &baked_format };

	if (fd < 0 || manifest_put(baked, &stream, error) ||
	    stream_put(&stream, SAVE_END, NULL, 0, NULL, 0, error))
		return -1;
	baked->id = stream.checksum;
	return 0;
}

void manifest_release(struct baked *baked)
{
	config_free(baked->config);
	baked->config = NULL;
}
