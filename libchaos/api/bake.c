// SPDX-License-Identifier: BSD-2-Clause
/* Making a baked image from a config. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#include "guest/bake.h"
#include "base/sparse.h"
#include "state/verify.h"
#include "base/error.h"
#include "base/system.h"
#include "device/disk.h"
#include "format/page_file.h"

struct copying {
	int to;
	struct stream *progress;
	struct chaos_error *error;
};

/* Returns 1 once it has filled in the error. */
static int copy_run(void *context, uint64_t offset, const char *bytes, size_t size)
{
	struct copying *copying = context;

	copying->progress->done = offset + size;
	if (!write_fully_at(copying->to, bytes, size, offset))
		return !!stream_report(copying->progress, copying->error);
	error_errno(copying->error, "cannot write to the image");
	return 1;
}

static int copy_bytes(int from, int to, struct stream *progress, struct chaos_error *error)
{
	struct copying copying = { to, progress, error };
	off_t size = lseek(from, 0, SEEK_END);
	int result;

	if (size < 0 || (uint64_t)size > BAKED_FILE_MAX)
		return error_set(error, CHAOS_ERROR_INVALID, "it has no size, or over 64 TiB");
	if (resize_file(to, size))
		return error_errno(error, "cannot write to the image");
	progress->total = size;
	result = sparse_walk(from, size, copy_run, &copying);
	progress->done = progress->total = 0;
	if (result < 0)
		return error_errno(error, "cannot read it");
	return result ? -1 : 0;
}

/* O_EXCL claims a block device, and the flock is what our guests hold on a file. */
static int open_source(const struct config_disk *disk, int pin, struct chaos_error *error)
{
	char path[32];
	int fd;

	snprintf(path, sizeof(path), "/proc/self/fd/%d", pin);
	fd = open(path, O_RDONLY | O_CLOEXEC | (disk->writable ? O_EXCL : 0));
	if (fd >= 0 && !flock(fd, LOCK_SH | LOCK_NB))
		return fd;
	close_fd(&fd);
	if (errno == EBUSY || errno == EWOULDBLOCK)
		return error_set(error, CHAOS_ERROR_EXISTS,
				 "it is in use by another guest or a program");
	return error_errno(error, "cannot open it");
}

/* The guest boots on the image's copy of each disk, so the source never changes. */
static int copy_disk(struct oven *oven, const struct draft *draft, uint32_t index,
		     struct chaos_error *error)
{
	struct baked_file_name name = baked_file_name(oven->baked, BAKED_FIRST_DISK + index);
	const struct config_disk *disk = &oven->baked->config->disks[index];
	int *pin = &oven->files.disks[index], from, to, result;

	if (vbd_check(disk, *pin, error))
		return -1;
	from = open_source(disk, *pin, error);
	to = from < 0 ? -1 : draft_add(draft, name.text, error);
	result = to < 0 ? -1 : copy_bytes(from, to, oven->state, error);
	close_fd(&to);
	close_fd(&from);
	if (result)
		return error_prefix(error, "disk \"%.400s\"", disk->target);
	close_fd(pin);
	*pin = openat(draft->folder, name.text, O_PATH | O_CLOEXEC);
	return *pin < 0 ? error_errno(error, "cannot open the image's disk") : 0;
}

static int fill(struct oven *oven, const struct draft *draft, struct chaos_error *error)
{
	struct baked *baked = oven->baked;
	struct stream *state = oven->state;
	struct timespec now;

	if (guest_files_open(&oven->files, baked->config, error))
		return -1;
	for (uint32_t i = 0; i < baked->config->disk_count; i++)
		if (copy_disk(oven, draft, i, error))
			return -1;
	state->fd = draft_add(draft, baked_file_name(baked, BAKED_STATE).text, error);
	if (state->fd >= 0)
		state->pages->fd =
			draft_add(draft, baked_file_name(baked, BAKED_MEMORY).text, error);
	if (state->pages->fd < 0 || oven_run(oven, error))
		return -1;
	if (page_file_finish(state->pages))
		return error_errno(error, "cannot write to the image");
	clock_gettime(CLOCK_REALTIME, &now);
	baked->baked_ns = now.tv_sec * 1000000000ULL + now.tv_nsec;
	if (verify_measure(baked, error) || manifest_write(baked, draft, error))
		return -1;
	return stream_report(state, error);
}

static int check_config(const struct chaos_config *config, struct chaos_error *error)
{
	if (config->baked)
		return error_set(error, CHAOS_ERROR_INVALID,
				 "the config has \"baked\", and a bake starts from a kernel");
	if (!config->kernel)
		return error_set(error, CHAOS_ERROR_INVALID, "the config has no \"kernel\"");
	if (config->type != CONFIG_PVH)
		return error_set(error, CHAOS_ERROR_UNSUPPORTED,
				 "only a PVH guest can be baked, as a PV guest's memory holds "
				 "the host's addresses (set type = \"pvh\")");
	return 0;
}

int chaos_baked_create(struct chaos_host *host, const struct chaos_config *config, const char *name,
		       int timeout_ms, chaos_progress *progress, void *context,
		       struct chaos_error *error)
{
	struct page_file pages = { .fd = -1 };
	struct stream state = { .fd = -1,
				.progress = progress,
				.context = context,
				.noun = "the image",
				.format = &baked_format,
				.pages = &pages };
	struct baked baked = { .name = name };
	struct oven oven = { host, &baked, GUEST_FILES_NONE, &state, timeout_ms };
	struct draft draft;
	int result = draft_open(&draft, name, error);

	baked.folder = draft.folder;
	if (!result && !check_config(config, error))
		baked.config = config_copy_absolute(config, error);
	if (!result && (!baked.config || fill(&oven, &draft, error)))
		result = error_prefix(error, "%s", name);
	close_fd(&pages.fd);
	close_fd(&state.fd);
	guest_files_close(&oven.files);
	if (!result)
		result = draft_commit(&draft, name, error);
	if (!result)
		verify_vouch(host->run, &baked);
	draft_close(&draft);
	manifest_release(&baked);
	return result;
}
