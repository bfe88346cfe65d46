// SPDX-License-Identifier: BSD-2-Clause
/*
 * A guest whose kernel is in its first disk. The bootloader runs once that is attached, on the
 * device that the back end serves. So no other guest is writing to it, and it makes no difference
 * whether a file, a device or a script is behind it.
 */
#include "device/attached_disks.h"
#include "guest/bootloader.h"
#include "guest/start.h"
#include "state/lease.h"
#include "state/record_config.h"

/* The disk needs the store, so that is chosen before the kernel is known. */
static int check(struct start *start, struct chaos_error *error)
{
	if (bootloader_check(start->config, error))
		return -1;
	start->store = store_choose(start->host, start->config->store, false, error);
	return start->store ? 0 : -1;
}

/* The record that has the guest's name, and so the one that a destroy would look for. */
static struct record *named_record(struct start *start)
{
	return start->predecessor_record ?: &start->shell->record;
}

static int go_on(void *context, struct chaos_error *error)
{
	struct start *start = context;

	if (start->progress && start->progress(start->context, 0, 0))
		return error_set(error, CHAOS_ERROR_CANCELLED, "interrupted");
	return lease_check(named_record(start)) ? record_lease_failed(error) : 0;
}

static int run(struct start *start, struct message *answer, struct chaos_error *error)
{
	cleanup_close int disk =
		disk_open_served(&start->shell->record.facts, &start->config->disks[0], error);
	const struct bootloader_job job = { start->config, disk, go_on, start };
	struct record *record = named_record(start);
	int result;

	if (disk < 0)
		return -1;
	if (lease_begin(record))
		return record_failed(error);
	lease_unlock(record);
	result = bootloader_run(&job, answer, error);
	/* A destroy may hold the lock, and be about to run the disk's script. */
	close_fd(&disk);
	return lease_end(record) ? record_lease_failed(error) : result;
}

/* From here on it is a guest whose config names what the bootloader found. */
static int boot(struct start *start, const struct files *files, struct chaos_error *error)
{
	const struct chaos_config *config = start->config;

	if (strlen(config->cmdline) > config_cmdline_max(config))
		return error_invalid(
			error, "the bootloader's command line has %zu bytes, and the limit is %zu",
			strlen(config->cmdline), config_cmdline_max(config));
	start->kernel = kernel_get(start->host, files, config, error);
	if (!start->kernel)
		return -1;
	start->kernel->is_single_use = true;
	if (start_check_kernel(start, error) || kernel_source.preload(start, error) ||
	    shell_introduce(start->host, start->shell, error))
		return -1;
	return kernel_source.load(start, error);
}

static int load(struct start *start, struct chaos_error *error)
{
	struct chaos_config *own = start->config, found = *own;
	struct short_text name = short_text("(from %s)", own->disks[0].vdev);
	cleanup_message struct message answer = { 0 };
	int result;

	if (run(start, &answer, error))
		return -1;
	found.kernel = name.text;
	found.ramdisk = files_get(&answer.files, FILE_RAMDISK, 0) >= 0 ? name.text : NULL;
	found.cmdline = (char *)message_text(&answer, TAG_TEXT);
	start->config = &found;
	result = boot(start, &answer.files, error);
	start->config = own;
	return result;
}

const struct source bootloader_source = {
	.name = "bootloader",
	.flags = CHAOS_CREATE_PAUSED | CHAOS_CREATE_NEEDS_READY | CHAOS_CREATE_NO_LOG,
	.check = check,
	.load = load,
};
