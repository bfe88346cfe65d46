// SPDX-License-Identifier: BSD-2-Clause
/* Taking a device from a running guest. It leaves the guest's config last. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xen/io/xenbus.h>

#include "base/error.h"
#include "base/system.h"
#include "config/vdev.h"
#include "device/mac.h"
#include "device/disk.h"
#include "device/vif.h"
#include "api/act.h"
#include "state/record_config.h"

#define PATIENCE_MS 10000
#define LOOK_US 5000

struct detachment {
	enum chaos_device_type type;
	const char *which;
	unsigned int flags;
};

/* These two return an index into the config, or -1. */

static int find_vif(const struct chaos_config *config, const char *which, struct chaos_error *error)
{
	for (uint32_t i = 0; i < config->vif_count; i++) {
		char devid[16];

		snprintf(devid, sizeof(devid), "%u", config->vifs[i].devid);
		if (!strcmp(which, devid) || !strcasecmp(which, config->vifs[i].mac))
			return i;
	}
	return error_set(error, CHAOS_ERROR_NOT_FOUND, "it has no vif \"%.64s\"", which);
}

static int find_disk(const struct chaos_config *config, const char *which,
		     struct chaos_error *error)
{
	for (uint32_t i = 0; i < config->disk_count; i++)
		if (vdev_number(which) == vdev_number(config->disks[i].vdev))
			return i;
	return error_set(error, CHAOS_ERROR_NOT_FOUND, "it has no disk \"%.64s\"", which);
}

/* XenbusStateUnknown for a back end that has gone, or -1 with errno. */
static long back_state(struct chaos_host *host, const struct store *store,
		       struct noxs_ioc_device device)
{
	char text[NOXS_FRONT_TEXT];
	struct noxs_keys back = { .text = text, .capacity = sizeof(text) };

	/* It may go between the listing of its keys and the reading of this one. */
	for (int try = 0; try < 2; try++) {
		const char *state;

		if (store->read(host, device, &back, NULL))
			return errno == ENOENT ? XenbusStateUnknown : -1;
		state = noxs_keys_get(&back, "state");
		if (state)
			return strtol(state, NULL, 10);
	}
	errno = EIO;
	return -1;
}

/* Wait for the guest to let go. The module has no notice for just that. -1 with errno. */
static int release(struct chaos_host *host, const struct record_facts *guest,
		   struct noxs_ioc_device device)
{
	const struct store *store = store_of(guest);
	int64_t deadline_ms = monotonic_ms() + PATIENCE_MS;
	long state = back_state(host, store, device);

	if (state < 0 ||
	    (state == XenbusStateConnected && store->ask_to_close(host, device) && errno != ENOENT))
		return -1;
	while ((state = back_state(host, store, device)) == XenbusStateClosing) {
		if (monotonic_ms() >= deadline_ms) {
			errno = ETIME;
			return -1;
		}
		usleep(LOOK_US);
	}
	return state < 0 ? -1 : 0;
}

static int keep_disk(const struct config_disk *disk, struct chaos_error *error)
{
	if (errno != ETIME)
		return error_errno(error, "cannot tell whether it still uses disk %s", disk->vdev);
	return error_set(
		error, CHAOS_ERROR_TIMEOUT,
		"it did not let go of disk %s within %d s (it may yet: detach it again, or force it)",
		disk->vdev, PATIENCE_MS / 1000);
}

static int remove_from(struct chaos_host *host, struct record *record, struct chaos_config *config,
		       const struct detachment *detachment, struct chaos_error *error)
{
	const struct record_facts *facts = &record->facts;
	const struct store *store = store_of(facts);
	bool is_vif = detachment->type == CHAOS_DEVICE_VIF;
	int index = (is_vif ? find_vif : find_disk)(config, detachment->which, error);
	struct noxs_ioc_device device;

	if (index < 0)
		return -1;
	device = is_vif ? vif_of(facts->domid, &config->vifs[index]) :
			  vbd_of(facts->domid, &config->disks[index]);
	if (!(detachment->flags & CHAOS_DETACH_FORCE) && release(host, facts, device) && !is_vif)
		return keep_disk(&config->disks[index], error);
	if (store->remove(host, device))
		return error_errno(error, "cannot remove the back end");
	if (store->announce_devices)
		store->announce_devices(host, facts->domid);
	if (is_vif)
		mac_release(host, facts, &config->vifs[index]);
	config_remove_item(config, is_vif ? "vif" : "disk", index);
	return record_set_config(record, config, error);
}

static int detach(struct chaos_host *host, struct record *record, void *detachment,
		  struct chaos_error *error)
{
	struct chaos_config *config =
		act_check_listening(host, record, error) ? NULL : record_config(record, error);
	int result = config ? remove_from(host, record, config, detachment, error) : -1;

	config_free(config);
	return result;
}

int chaos_device_detach(const struct chaos_guest *guest, enum chaos_device_type type,
			const char *which, unsigned int flags, struct chaos_error *error)
{
	if ((type != CHAOS_DEVICE_VIF && type != CHAOS_DEVICE_DISK) ||
	    (flags & ~CHAOS_DETACH_FORCE))
		return error_set(error, CHAOS_ERROR_INVALID, "unknown device type %d or flags %#x",
				 type, flags);
	return act_on(guest, detach, &(struct detachment){ type, which, flags }, error);
}
