// SPDX-License-Identifier: BSD-2-Clause
/* A config as chaos.h shows it. */
#include "config/resolve.h"

static const char *unless_empty(const char *text)
{
	return *text ? text : NULL;
}

static const char *vif_string(const struct config_vif *vif, enum chaos_config_field field)
{
	switch (field) {
	case CHAOS_CONFIG_VIF_MAC:
		return unless_empty(vif->mac);
	case CHAOS_CONFIG_VIF_BRIDGE:
		return unless_empty(vif->bridge);
	case CHAOS_CONFIG_VIF_IP:
		return vif->ip;
	case CHAOS_CONFIG_VIF_VIFNAME:
		return unless_empty(vif->vifname);
	case CHAOS_CONFIG_VIF_SCRIPT:
		return config_script_names[vif->script];
	case CHAOS_CONFIG_VIF_RATE:
		return vif->rate;
	case CHAOS_CONFIG_VIF_GATEWAYDEV:
		return unless_empty(vif->gatewaydev);
	default:
		return NULL;
	}
}

static const char *disk_string(const struct config_disk *disk, enum chaos_config_field field)
{
	switch (field) {
	case CHAOS_CONFIG_DISK_TARGET:
		return disk->target;
	case CHAOS_CONFIG_DISK_VDEV:
		return disk->vdev;
	case CHAOS_CONFIG_DISK_ACCESS:
		return disk->writable ? "rw" : "ro";
	case CHAOS_CONFIG_DISK_DEVTYPE:
		return disk->cdrom ? "cdrom" : "disk";
	default:
		return NULL;
	}
}

static const char *guest_string(const struct chaos_config *config, enum chaos_config_field field)
{
	switch (field) {
	case CHAOS_CONFIG_NAME:
		return config->name;
	case CHAOS_CONFIG_UUID:
		return unless_empty(config->uuid);
	case CHAOS_CONFIG_TYPE:
		return config_type_names[config->type];
	case CHAOS_CONFIG_STORE:
		return config_store_names[config->store];
	case CHAOS_CONFIG_KERNEL:
		return config->kernel;
	case CHAOS_CONFIG_RAMDISK:
		return config->ramdisk;
	case CHAOS_CONFIG_BAKED:
		return config->baked;
	case CHAOS_CONFIG_USERDATA:
		return config->userdata;
	case CHAOS_CONFIG_CMDLINE:
		return config->cmdline;
	case CHAOS_CONFIG_ON_POWEROFF:
		return config_action_name(config->on[CONFIG_ON_POWEROFF]);
	case CHAOS_CONFIG_ON_REBOOT:
		return config_action_name(config->on[CONFIG_ON_REBOOT]);
	case CHAOS_CONFIG_ON_CRASH:
		return config_action_name(config->on[CONFIG_ON_CRASH]);
	case CHAOS_CONFIG_ON_WATCHDOG:
		return config_action_name(config->on[CONFIG_ON_WATCHDOG]);
	default:
		return NULL;
	}
}

const char *chaos_config_string(const struct chaos_config *config, enum chaos_config_field field,
				uint32_t index)
{
	const char *text = index ? NULL : guest_string(config, field);

	if (field == CHAOS_CONFIG_CONDUIT_LISTEN && index < config->listens.count)
		return config->listens.names[index];
	if (field == CHAOS_CONFIG_CONDUIT_CONNECT && index < config->connects.count)
		return config->connects.names[index];
	if (!text && index < config->vif_count)
		text = vif_string(&config->vifs[index], field);
	if (!text && index < config->disk_count)
		text = disk_string(&config->disks[index], field);
	return text;
}

uint64_t chaos_config_number(const struct chaos_config *config, enum chaos_config_field field,
			     uint32_t index)
{
	if (field == CHAOS_CONFIG_VIF_MTU)
		return index < config->vif_count ? config->vifs[index].mtu : 0;
	if (field == CHAOS_CONFIG_VIF_ISOLATED)
		return index < config->vif_count ? config->vifs[index].isolated : 0;
	if (field == CHAOS_CONFIG_VIF_DEVID)
		return index < config->vif_count ? config->vifs[index].devid : 0;
	if (index)
		return 0;
	switch (field) {
	case CHAOS_CONFIG_MEMORY_MIB:
		return config->memory_mib;
	case CHAOS_CONFIG_MAXMEM_MIB:
		return config->maxmem_mib;
	case CHAOS_CONFIG_VCPUS:
		return config->vcpus;
	case CHAOS_CONFIG_MAXVCPUS:
		return config->maxvcpus;
	case CHAOS_CONFIG_VIF_COUNT:
		return config->vif_count;
	case CHAOS_CONFIG_DISK_COUNT:
		return config->disk_count;
	default:
		return 0;
	}
}

int chaos_config_next_cpu(const struct chaos_config *config, uint32_t vcpu, uint32_t from)
{
	const struct config_cpus *cpus = config_cpus_of(config, vcpu);
	uint32_t cpu;

	if (!cpus || vcpu >= (config->maxvcpus ?: CONFIG_VCPUS_MAX))
		return -1;
	cpu = cpus_find(cpus, from, true);
	return cpu < CONFIG_CPUS_MAX ? (int)cpu : -1;
}

struct chaos_config *chaos_config_load(const char *path, const char *const *overrides,
				       struct chaos_error *error)
{
	return config_load(path, overrides, error);
}

struct chaos_config *chaos_config_parse(const char *text, const char *origin,
					const char *const *overrides, struct chaos_error *error)
{
	return config_parse(text, origin, overrides, error);
}

void chaos_config_free(struct chaos_config *config)
{
	config_free(config);
}
