// SPDX-License-Identifier: BSD-2-Clause
/*
 * Disks that an arriving guest gets late. On a network file system the source's lock holds
 * here too, until the guest has left there.
 */
#include <sys/stat.h>

#include "device/attached_disks.h"
#include "device/device.h"
#include "device/disk.h"
#include "state/record_config.h"
#include "store/store.h"

_Static_assert(CONFIG_DISKS_MAX <= 32, "deferred_disks has a bit for each");

/* The paths are opened again later, and must then mean the files that were admitted. */
static uint64_t mix_identity(uint64_t sum, int fd)
{
	const uint64_t prime = 0x100000001b3;
	struct stat status = { 0 };

	fstat(fd, &status);
	return ((sum ^ status.st_dev) * prime ^ status.st_ino) * prime;
}

int deferred_disk_create(struct chaos_host *host, struct record_facts *guest,
			 const struct chaos_config *config, uint32_t index, int fd,
			 struct chaos_error *error)
{
	const struct config_disk *disk = &config->disks[index];
	struct chaos_error failure;

	if (!disk_create(host, guest, disk, fd, &failure))
		return 0;
	if (failure.code != CHAOS_ERROR_EXISTS || !disk->writable || !is_on_network(fd) ||
	    store_of(guest)->remove(host, disk_address(guest->domid, disk)))
		return error_set(error, failure.code, "%s", failure.message);
	guest->deferred_disks |= 1U << index;
	guest->deferred_identity = mix_identity(guest->deferred_identity, fd);
	return 0;
}

static bool is_deferred(const struct record_facts *guest, uint32_t index)
{
	return guest->deferred_disks >> index & 1;
}

static int plug_all(struct chaos_host *host, const struct record_facts *guest,
		    const struct chaos_config *config, const struct files *files,
		    struct chaos_error *error)
{
	uint64_t identity = 0;

	for (uint32_t i = 0; i < config->disk_count; i++) {
		if (!is_deferred(guest, i))
			continue;
		identity = mix_identity(identity, files_get(files, FILE_DISK, i));
		/* From an earlier try. */
		store_of(guest)->remove(host, disk_address(guest->domid, &config->disks[i]));
	}
	if (identity != guest->deferred_identity)
		return error_invalid(error, "one of its disks has been replaced since it arrived");
	disks_forget(files);
	for (uint32_t i = 0; i < config->disk_count; i++)
		if (is_deferred(guest, i) && disk_create(host, guest, &config->disks[i],
							 files_get(files, FILE_DISK, i), error))
			return -1;
	return 0;
}

int deferred_disks_plug(struct chaos_host *host, struct record *record, struct chaos_error *error)
{
	cleanup_config struct chaos_config *config = NULL;
	cleanup_files struct files files = { 0 };

	if (!record->facts.deferred_disks)
		return 0;
	config = record_config(record, error);
	if (!config ||
	    devices_do(&(struct devices){ host, config, .files = &files }, DEVICE_OPEN, error) ||
	    plug_all(host, &record->facts, config, &files, error))
		return -1;
	record->facts.deferred_disks = 0;
	return record_save(record, NULL) ? record_failed(error) : 0;
}
