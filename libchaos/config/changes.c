// SPDX-License-Identifier: BSD-2-Clause
#include "config/changes.h"

#include <string.h>

#include "config/vdev.h"

static bool differ(const char *one, const char *other)
{
	return strcmp(one ?: "", other ?: "") != 0;
}

static const char *changed_boot(const struct chaos_config *saved, const struct chaos_config *config)
{
	if (differ(saved->baked, config->baked))
		return "baked image";
	if (differ(saved->userdata, config->userdata))
		return "user data";
	if (differ(saved->kernel, config->kernel))
		return "kernel";
	if (differ(saved->ramdisk, config->ramdisk))
		return "ramdisk";
	return differ(saved->cmdline, config->cmdline) ? "command line" : NULL;
}

static const char *changed_machine(const struct chaos_config *saved,
				   const struct chaos_config *config)
{
	if (saved->type != config->type)
		return "type";
	if (saved->maxmem_mib != config->maxmem_mib)
		return "maxmem";
	if (saved->maxvcpus != config->maxvcpus)
		return "maxvcpus";
	return saved->store != config->store ? "store" : NULL;
}

static const char *changed_vifs(const struct chaos_config *saved, const struct chaos_config *config)
{
	for (uint32_t i = 0; i < saved->vif_count || i < config->vif_count; i++)
		if (saved->vif_count != config->vif_count ||
		    saved->vifs[i].devid != config->vifs[i].devid)
			return "list of vifs";
	return NULL;
}

static const char *changed_disks(const struct chaos_config *saved,
				 const struct chaos_config *config)
{
	if (saved->disk_count != config->disk_count)
		return "list of vdevs";
	for (uint32_t i = 0; i < saved->disk_count; i++) {
		const struct config_disk *before = &saved->disks[i], *now = &config->disks[i];

		if (vdev_number(before->vdev) != vdev_number(now->vdev))
			return "list of vdevs";
		if (before->cdrom != now->cdrom)
			return "devtypes";
		if (now->writable && !before->writable)
			return "read-only disks";
	}
	return NULL;
}

const char *changed_part(const struct chaos_config *saved, const struct chaos_config *config)
{
	return changed_boot(saved, config)	      ?:
		       changed_machine(saved, config) ?:
		       changed_vifs(saved, config)    ?:
							changed_disks(saved, config);
}
