// SPDX-License-Identifier: BSD-2-Clause
/*
 * Giving a running guest a device. It enters the guest's config first, so that after a kill
 * at any point there is no back end that a detach would not find.
 */
#include <fcntl.h>

#include "base/error.h"
#include "base/system.h"
#include "state/generation.h"
#include "device/mac.h"
#include "device/plug.h"
#include "device/disk.h"
#include "device/vif.h"
#include "api/act.h"
#include "state/record_config.h"

struct attachment {
	enum chaos_device_type type;
	const char *spec;
	struct noxs_ioc_device device; /* once the record has it */
};

static int attach_vif(struct chaos_host *host, struct record *record, struct chaos_config *config,
		      struct attachment *attachment, struct chaos_error *error)
{
	struct config_vif *vif;

	if (config_add_item(config, "vif", attachment->spec, error))
		return -1;
	vif = &config->vifs[config->vif_count - 1];
	if (vif_check(vif, error) || vif_choose_mac(vif, error) ||
	    record_set_config(record, config, error))
		return -1;
	attachment->device = vif_of(record->facts.domid, vif);
	if (!mac_claim(host, &record->facts, vif, error) &&
	    !vif_create(host, &record->facts, vif, error))
		return 0;
	mac_release(host, &record->facts, vif);
	return -1;
}

static int attach_disk(struct chaos_host *host, struct record *record, struct chaos_config *config,
		       struct attachment *attachment, struct chaos_error *error)
{
	const struct config_disk *disk;
	int fd, result = -1;

	if (config_add_item(config, "disk", attachment->spec, error))
		return -1;
	disk = &config->disks[config->disk_count - 1];
	fd = open(disk->target, O_PATH | O_CLOEXEC);
	if (fd < 0)
		return error_errno(error, "cannot open disk \"%.400s\"", disk->target);
	if (!vbd_check(disk, fd, error) && !config_make_absolute(config, error) &&
	    !record_set_config(record, config, error)) {
		attachment->device = vbd_of(record->facts.domid, disk);
		result = vbd_create(host, &record->facts, disk, fd, error) ?:
				 generation_advance(disk, fd, error);
	}
	close_fd(&fd);
	return result;
}

static int attach(struct chaos_host *host, struct record *record, void *context,
		  struct chaos_error *error)
{
	const struct store *store = store_of(&record->facts);
	uint32_t old_config = record->facts.config_offset;
	struct attachment *attachment = context;
	struct chaos_config *config;
	int result;

	if (act_check_listening(host, record, error) || plug_check_daemon(host, error))
		return -1;
	config = record_config(record, error);
	if (!config)
		return -1;
	result = (attachment->type == CHAOS_DEVICE_VIF ? attach_vif : attach_disk)(
		host, record, config, attachment, error);
	config_free(config);
	if (!attachment->device.type)
		return result;
	if (result) {
		store->remove(host, attachment->device);
		/* The old text is still there, so this needs no room. */
		record->facts.config_offset = old_config;
		record_save(record, NULL);
	}
	if (store->announce_devices)
		store->announce_devices(host, record->facts.domid);
	return result;
}

int chaos_device_attach(const struct chaos_guest *guest, enum chaos_device_type type,
			const char *spec, struct chaos_error *error)
{
	struct attachment attachment = { .type = type, .spec = spec };

	if (type != CHAOS_DEVICE_VIF && type != CHAOS_DEVICE_DISK)
		return error_set(error, CHAOS_ERROR_INVALID, "unknown device type %d", type);
	return act_on(guest, attach, &attachment, error) ? -1 : (int)attachment.device.id;
}
