// SPDX-License-Identifier: BSD-2-Clause
/* Taking over a guest of xl's: all that can refuse it, up to the write that makes it ours. */
#include <inttypes.h>
#include <sys/param.h>

#include "api/guest.h"
#include "api/xl_guest.h"
#include "base/block.h"
#include "device/attached_disks.h"
#include "device/device.h"
#include "device/plug.h"
#include "device/script.h"
#include "guest/adoption.h"
#include "guest/bootloader.h"
#include "guest/check.h"
#include "guest/launch.h"
#include "guest/phase.h"
#include "guest/reap.h"
#include "guest/xl_monitor.h"
#include "state/record_config.h"
#include "store/xenstore/xenstore.h"

#define BACKENDS "/sys/bus/xen-backend/devices"

struct adoption {
	struct xl_guest xl;
	struct libxl_data data;
	struct chaos_config *config;
	struct record record;
};

static void release(struct adoption *adoption)
{
	record_close(&adoption->record);
	config_free(adoption->config);
	json_object_put(adoption->xl.stored);
	libxl_data_unlock(&adoption->data);
}

static bool has_data(const struct adoption *adoption, const char *kind)
{
	return !access(libxl_data_path(&adoption->data, kind).text, F_OK);
}

/* With the lock, and the guest still running, its monitor is idle and cannot begin a restart. */
static int open_guest(struct adoption *adoption, struct chaos_error *error)
{
	struct xl_guest *xl = &adoption->xl;

	if (!has_data(adoption, LIBXL_DATA_CONFIG) || has_data(adoption, "libvirt-xml"))
		return error_unsupported(error,
					 "xl did not start it, or has not finished doing so");
	if (libxl_data_lock(&adoption->data))
		return error_errno(error, "cannot lock libxl's config of it");
	if (domain_get(xl->host, adoption->data.domid, &xl->info) <= 0 || xl->info.is_dying ||
	    xl->info.is_shut_down || strcmp(xl->info.uuid, adoption->data.uuid) != 0)
		return error_set(error, CHAOS_ERROR_ENDED, "the guest has ended");
	if (has_data(adoption, "xl"))
		return error_unsupported(
			error, "it has a new config from \"xl config-update\": reboot it first");
	if (xenstore_connect(xl->host->xenstore))
		return error_errno(error, "cannot use XenStore");
	xl->stored =
		json_object_from_file(libxl_data_path(&adoption->data, LIBXL_DATA_CONFIG).text);
	return xl->stored ? 0 : error_invalid(error, "libxl's config of it is damaged");
}

struct sharing {
	uint32_t domid;
	struct stat disk;
	bool is_writable;
	unsigned long rival; /* or ULONG_MAX */
};

static void note_rival(const char *backend, void *context)
{
	struct sharing *sharing = context;
	char device[32], mode[8];

	if (!strncmp(backend, "vbd-", 4) && strtoul(backend + 4, NULL, 10) != sharing->domid &&
	    read_line(device, sizeof(device), BACKENDS "/%s/physical_device", backend) &&
	    read_line(mode, sizeof(mode), BACKENDS "/%s/mode", backend) &&
	    (sharing->is_writable || strchr(mode, 'w')) &&
	    block_serves(block_parse_number(device, 16), &sharing->disk))
		sharing->rival = strtoul(backend + 4, NULL, 10);
}

/* xl lets guests write to one file. xendevd would take it from the other, or refuse a restart. */
static int check_unshared(const struct attached_disk *disk, uint32_t domid,
			  struct chaos_error *error)
{
	struct sharing sharing = { domid, .is_writable = disk->config->writable,
				   .rival = ULONG_MAX };

	if (fstat(disk->fd, &sharing.disk) ||
	    folder_visit(AT_FDCWD, BACKENDS, note_rival, &sharing))
		return error_errno(error, "cannot tell who uses disk \"%.400s\"",
				   disk->config->target);
	if (sharing.rival == ULONG_MAX)
		return 0;
	return error_exists(
		error,
		"it shares disk \"%.400s\" with domain %lu, and one of them writes to it: leave both with xl",
		disk->config->target, sharing.rival);
}

/* A path may be relative to a directory that only xl knew, so a disk goes by its back end. */
static int find_disks(struct adoption *adoption, struct chaos_error *error)
{
	const struct record_facts guest = { .domid = adoption->data.domid,
					    .store = CHAOS_STORE_XENSTORE };

	for (uint32_t i = 0; i < adoption->config->disk_count; i++) {
		struct attached_disk disk;
		int result;

		if (disk_open_attached(&disk, &guest, &adoption->config->disks[i], error))
			return -1;
		result = check_unshared(&disk, guest.domid, error);
		close_fd(&disk.fd);
		if (result)
			return -1;
	}
	return 0;
}

static int check_boot_file(const char *role, const char *path, struct chaos_error *error)
{
	if (!path || !access(path, R_OK))
		return 0;
	return error_errno(error, "its next start will need the %s \"%.400s\"%s", role, path,
			   *path == '/' ? "" :
					  " (adopt it in the directory that xl started it in)");
}

static int read_config(struct adoption *adoption, struct chaos_error *error)
{
	struct chaos_config *config = adoption->config = xl_guest_config(&adoption->xl, error);

	if (!config || check_complete(config, error) ||
	    (config->bootloader && bootloader_check(config, error)) ||
	    check_boot_file("kernel", config->kernel, error) ||
	    check_boot_file("ramdisk", config->ramdisk, error) || find_disks(adoption, error) ||
	    config_make_absolute(config, error))
		return -1;
	return devices_need_plugging(config) ? plug_check_daemon(adoption->xl.host, error) : 0;
}

static int64_t started_ms(const struct xl_guest *xl)
{
	char text[32] = "";
	int64_t age_s;

	xenstore_read(xl->host->xenstore, xenstore_path("/vm/%s/start_time", xl->info.uuid).text,
		      text, sizeof(text));
	age_s = *text ? time(NULL) - strtoll(text, NULL, 10) : 0;
	return MAX(monotonic_ms() - MAX(age_s, 0) * 1000, 1);
}

static int claim(struct adoption *adoption, struct chaos_error *error)
{
	struct json_object *created = json_object_object_get(adoption->xl.stored, "c_info");
	struct record_facts *facts = &adoption->record.facts;
	struct chaos_host *host = adoption->xl.host;
	const struct devices devices = { host, adoption->config, .guest = facts };

	facts->is_adopting = true;
	memcpy(facts->lineage, facts->token, UUID_SIZE);
	launch_note_config(facts, adoption->config);
	if (xl_monitor_find(host, adoption->data.domid,
			    json_object_get_string(json_object_object_get(created, "name")) ?: "",
			    facts, error) ||
	    record_set_config(&adoption->record, adoption->config, error))
		return -1;
	if (!record_link(&adoption->record, FOLDER_NAMES, facts->name) &&
	    !record_link(&adoption->record, FOLDER_UUIDS, facts->uuid))
		return devices_do(&devices, DEVICE_CLAIM, error);
	return errno == EEXIST ? error_exists(error, "a guest of chaos has its name or its UUID") :
				 record_failed(error);
}

static int commit(struct adoption *adoption, struct chaos_error *error)
{
	const struct xl_guest *xl = &adoption->xl;
	struct record *record = &adoption->record;
	struct record_facts *facts = &record->facts, before = *facts;

	facts->console_port = xl_guest_number(xl, "console/port");
	facts->console_gfn = xl_guest_number(xl, "console/ring-ref");
	facts->store_port = xl_guest_number(xl, "store/port");
	if (!facts->console_port || !facts->console_gfn)
		return error_invalid(error, "XenStore does not say where its console is");
	/* From here on, chaosd finishes what this process leaves undone. */
	xl->host->announce(xl->host, facts);
	facts->domid = xl->info.id;
	facts->store = CHAOS_STORE_XENSTORE;
	facts->started_ms = started_ms(xl);
	facts->max_queues = queues_limit(adoption->config->memory_mib, adoption->config->maxvcpus);
	facts->noted = NOTED_NEW_LOG;
	facts->has_scripts = adoption->config->vif_count || scripts_first(adoption->config);
	if (!phase_enter(record, phase_of_domain(&xl->info), error))
		return 0;
	*facts = before;
	return -1;
}

static int adopt(struct adoption *adoption, struct chaos_error *error)
{
	struct chaos_host *host = adoption->xl.host;
	struct record *record = &adoption->record;

	if (open_guest(adoption, error) || read_config(adoption, error))
		return -1;
	if (record_create(record, host->run))
		return record_failed(error);
	if (!claim(adoption, error) && !commit(adoption, error)) {
		if (adoption_finish(host, record, &adoption->data))
			return error_errno(error,
					   "it is adopted, but a later command must finish that");
		if (!record->facts.is_adopting)
			return 0;
		error_set(error, CHAOS_ERROR_ENDED, "the guest has ended");
	}
	reap_destroy(host, record, NULL);
	return -1;
}

int chaos_guest_adopt(const struct chaos_guest *guest, struct chaos_error *error)
{
	cleanup(release) struct adoption adoption = {
		.xl.host = guest->host,
		.data = { chaos_guest_id(guest), chaos_guest_uuid(guest), -1 },
		.record = RECORD_CLOSED,
	};

	if (chaos_guest_store(guest) != CHAOS_STORE_FOREIGN || !chaos_guest_id(guest))
		return guest_check_ours(guest, error);
	return guest_blame(guest, adopt(&adoption, error), error);
}
