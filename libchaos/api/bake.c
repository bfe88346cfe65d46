// SPDX-License-Identifier: BSD-2-Clause
/* Making a baked image, from a config or from a running guest. */
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "api/container.h"
#include "api/guest.h"
#include "base/cleanup.h"
#include "base/error.h"
#include "base/host.h"
#include "base/system.h"
#include "device/disk.h"
#include "device/layer.h"
#include "format/files.h"
#include "format/page_file.h"
#include "guest/bake.h"
#include "guest/bake_disk.h"
#include "guest/capture.h"
#include "guest/schedule.h"
#include "state/lease.h"
#include "state/manifest.h"

struct baking {
	struct draft draft;
	struct baked baked;
	struct page_file pages;
	struct stream state;
	int timeout_ms;
	bool may_link; /* a read-only disk, in place of a copy */
	struct start start; /* from a config */
	struct capture *capture; /* from a running guest */
};

#define BAKING_INIT(baking, image, report, with)                   \
	.baked.name = (image), .state = { .progress = (report),    \
					  .context = (with),       \
					  .noun = "the image",     \
					  .format = &baked_format, \
					  .pages = &(baking).pages }

/* O_EXCL claims a block device, and the flock is what our guests hold on a file. */
static int open_source(const struct config_disk *disk, int pin, struct chaos_error *error)
{
	cleanup_close int fd = reopen(pin, O_RDONLY | (disk->writable ? O_EXCL : 0));

	if (fd >= 0 && !flock(fd, LOCK_SH | LOCK_NB))
		return take_fd(&fd);
	if (errno == EBUSY || errno == EWOULDBLOCK)
		return error_set(error, CHAOS_ERROR_EXISTS,
				 "it is in use by another guest or a program");
	return error_errno(error, "cannot open it");
}

/* The guest boots on the image's copy of each disk, so the source never changes. */
static int copy_disk(struct baking *baking, uint32_t index, struct chaos_error *error)
{
	struct short_text name = baked_file_name(&baking->baked, BAKED_FIRST_DISK + index);
	const struct config_disk *disk = &baking->baked.config->disks[index];
	int pin = files_get(&baking->start.files, FILE_DISK, index);
	cleanup_close int from = -1;
	cleanup_close int to = -1;

	if (disk_check(disk, pin, error))
		return -1;
	if (baking->may_link && !disk->writable &&
	    !link_open_file(pin, baking->draft.folder, name.text))
		return 0;
	from = open_source(disk, pin, error);
	to = from < 0 ? -1 : draft_add(&baking->draft, name.text, error);
	if (to < 0 || bake_copy_file(from, to, &baking->state, error))
		return error_prefix(error, "disk \"%.400s\"", disk->target);
	if (files_put(&baking->start.files, FILE_DISK, index,
		      openat(baking->draft.folder, name.text, O_PATH | O_CLOEXEC)))
		return error_errno(error, "cannot open the image's disk");
	return 0;
}

static int add_file(struct baking *baking, uint32_t file, struct chaos_error *error)
{
	return draft_add(&baking->draft, baked_file_name(&baking->baked, file).text, error);
}

static int write_memory(struct baking *baking, struct chaos_error *error)
{
	if (baking->capture)
		return capture_memory(baking->capture, error);
	return bake_guest(&baking->start, &baking->baked, &baking->state, baking->timeout_ms,
			  error);
}

static int write_guest(struct baking *baking, struct chaos_error *error)
{
	cleanup_close int state = add_file(baking, BAKED_STATE, error);
	cleanup_close int memory = state < 0 ? -1 : add_file(baking, BAKED_MEMORY, error);

	baking->state.fd = state;
	baking->state.pages->fd = memory;
	if (memory < 0 || write_memory(baking, error))
		return -1;
	return page_file_finish(baking->state.pages) ?
		       error_errno(error, "cannot write to the image") :
		       0;
}

static int write_manifest(struct baking *baking, struct chaos_error *error)
{
	struct baked *baked = &baking->baked;

	baked->baked_ns = realtime_ns();
	if (verify_measure(baked, error) || manifest_write(baked, &baking->draft, error))
		return -1;
	return stream_report(&baking->state, error);
}

static int commit(struct chaos_host *host, struct baking *baking, struct chaos_error *error)
{
	if (draft_commit(&baking->draft, baking->baked.name, error))
		return -1;
	verify_vouch(host->run, &baking->baked);
	return 0;
}

static int fill(struct baking *baking, const struct chaos_config *config, struct chaos_error *error)
{
	struct baked *baked = &baking->baked;

	baked->folder = baking->draft.folder;
	baked->config = config_copy_absolute(config, error);
	baking->start.config = baked->config ? config_copy(baked->config, error) : NULL;
	if (!baking->start.config || start_open(&baking->start, error))
		return -1;
	for (uint32_t i = 0; i < config->disk_count; i++)
		if (copy_disk(baking, i, error))
			return -1;
	if (write_guest(baking, error))
		return -1;
	/* A copy on a bridge would go on with the address that a managed network gave the guest. */
	if (config->vif_count && config->vifs[0].network[0]) {
		free(baked->config->vifs[0].ip);
		baked->config->vifs[0].ip = take_pointer(baking->start.config->vifs[0].ip);
	}
	return write_manifest(baking, error);
}

static int check_config(const struct chaos_config *config, struct chaos_error *error)
{
	if (config->image)
		return error_invalid(error, "a container is baked once it runs (use --from)");
	if (config->baked)
		return error_set(error, CHAOS_ERROR_INVALID,
				 "the config has \"baked\", and a bake starts from a kernel");
	if (config->bootloader)
		return error_unsupported(error, "a guest with a bootloader cannot be baked (copy "
						"its kernel out of the disk, and set kernel)");
	if (!config->kernel)
		return error_set(error, CHAOS_ERROR_INVALID, "the config has no \"kernel\"");
	if (config->type != CONFIG_PVH)
		return error_set(error, CHAOS_ERROR_UNSUPPORTED,
				 "only a PVH guest can be baked, as a PV guest's memory holds "
				 "the host's addresses (set type = \"pvh\")");
	for (uint32_t i = 0; i < config->disk_count; i++)
		if (*config->disks[i].script)
			return error_unsupported(
				error,
				"disk %s has a script, and a bake copies only files and "
				"block devices (give it to the copies instead)",
				config->disks[i].vdev);
	return 0;
}

static void release(struct baking *baking)
{
	start_release(&baking->start);
	config_free(baking->start.config);
	manifest_release(&baking->baked);
	draft_close(&baking->draft);
}

static int bake_config(struct baking *baking, const struct chaos_config *config,
		       struct chaos_error *error)
{
	baking->start.source = &kernel_source;
	if (draft_open(&baking->draft, baking->baked.name, error))
		return -1;
	if (check_config(config, error) || fill(baking, config, error))
		return error_prefix(error, "%s", baking->baked.name);
	return commit(baking->start.host, baking, error);
}

int chaos_baked_create(struct chaos_host *host, const struct chaos_config *config, const char *name,
		       int timeout_ms, chaos_progress *progress, void *context,
		       struct chaos_error *error)
{
	cleanup(release) struct baking baking = { BAKING_INIT(baking, name, progress, context),
						  .timeout_ms = timeout_ms, .start.host = host };

	return bake_config(&baking, config, error);
}

int bake_with_links(struct chaos_host *host, const struct chaos_config *config, const char *name,
		    chaos_progress *progress, void *context, struct chaos_error *error)
{
	cleanup(release) struct baking baking = { BAKING_INIT(baking, name, progress, context),
						  .timeout_ms = -1, .may_link = true,
						  .start.host = host };

	return bake_config(&baking, config, error);
}

/* A write that is still under way may be in the copy or not, as each copy sends it again. */
static int copy_attached(struct baking *baking, bool writable, struct chaos_error *error)
{
	const struct chaos_config *config = baking->baked.config;

	for (uint32_t i = 0; i < config->disk_count; i++) {
		const struct config_disk *disk = &config->disks[i];
		cleanup_close int to = -1;

		if (disk->writable != writable)
			continue;
		to = add_file(baking, BAKED_FIRST_DISK + i, error);
		if (to < 0 || bake_copy_attached(baking->capture, i, to, error))
			return error_prefix(error, "disk %s", disk->vdev);
	}
	return 0;
}

/* The guest as it is now, with its present size and devices, and as no image's copy. */
static int describe_guest(struct baking *baking, struct chaos_error *error)
{
	const struct capture *capture = baking->capture;
	const struct record_facts *facts = &capture->record->facts;
	struct baked *baked = &baking->baked;

	baked->folder = baking->draft.folder;
	baked->guest =
		(struct save_guest){ facts->store, facts->speaks_noxs ? SAVE_SPEAKS_NOXS : 0 };
	baked->config =
		schedule_recall(capture->host, capture->record, AFFINITY_NONE_CHOSEN, error);
	if (!baked->config)
		return -1;
	container_clear(baked->config);
	free(take_pointer(baked->config->baked));
	free(take_pointer(baked->config->userdata));
	baked->config->next_maxmem_mib = baked->config->private_mib = 0;
	baked->config->tenant[0] = '\0';
	return 0;
}

static int fill_from_guest(struct baking *baking, struct chaos_error *error)
{
	struct capture *capture = baking->capture;

	if (describe_guest(baking, error) || capture_begin(capture, CHAOS_PHASE_FORKING, error) ||
	    bake_await_growth(capture, error) || copy_attached(baking, false, error) ||
	    write_guest(baking, error) || copy_attached(baking, true, error) ||
	    capture_resume(capture, false, error))
		return -1;
	lease_attach(&baking->state, NULL);
	return 0;
}

static int capture_guest(struct baking *baking, const struct chaos_guest *guest,
			 struct chaos_error *error)
{
	cleanup_record struct record record = RECORD_CLOSED;
	cleanup_capture struct capture capture = { .host = guest->host,
						   .record = &record,
						   .stream = &baking->state,
						   .is_fork = true,
						   .timeout_ms = baking->timeout_ms };
	int result;

	if (guest_await_container(guest, baking->timeout_ms, error) ||
	    guest_open(guest, &record, RECORD_WAIT, error))
		return -1;
	baking->capture = &capture;
	result = fill_from_guest(baking, error);
	baking->capture = NULL;
	return guest_blame(guest, result, error);
}

int chaos_baked_create_from(const struct chaos_guest *guest, const char *name, int timeout_ms,
			    chaos_progress *progress, void *context, struct chaos_error *error)
{
	cleanup(release) struct baking baking = {
		BAKING_INIT(baking, name, progress, context),
		.timeout_ms = timeout_ms,
		.start = { .host = guest->host, .source = &kernel_source },
	};

	if (draft_open(&baking.draft, name, error) || capture_guest(&baking, guest, error))
		return -1;
	if (write_manifest(&baking, error))
		return error_prefix(error, "%s", name);
	return commit(guest->host, &baking, error);
}
