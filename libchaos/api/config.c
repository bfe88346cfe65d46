// SPDX-License-Identifier: BSD-2-Clause
/* A config as chaos.h shows it. */
#include "config/keys.h"

/* New keys need no constant, as they are read by name. */
static const char *const fields[] = {
	[CHAOS_CONFIG_NAME] = "name",
	[CHAOS_CONFIG_UUID] = "uuid",
	[CHAOS_CONFIG_TYPE] = "type",
	[CHAOS_CONFIG_STORE] = "store",
	[CHAOS_CONFIG_KERNEL] = "kernel",
	[CHAOS_CONFIG_RAMDISK] = "ramdisk",
	[CHAOS_CONFIG_CMDLINE] = "cmdline",
	[CHAOS_CONFIG_MEMORY_MIB] = "memory",
	[CHAOS_CONFIG_MAXMEM_MIB] = "maxmem",
	[CHAOS_CONFIG_VCPUS] = "vcpus",
	[CHAOS_CONFIG_MAXVCPUS] = "maxvcpus",
	[CHAOS_CONFIG_ON_POWEROFF] = "on_poweroff",
	[CHAOS_CONFIG_ON_REBOOT] = "on_reboot",
	[CHAOS_CONFIG_ON_CRASH] = "on_crash",
	[CHAOS_CONFIG_ON_WATCHDOG] = "on_watchdog",
	[CHAOS_CONFIG_VIF_COUNT] = "vif",
	[CHAOS_CONFIG_VIF_MAC] = "vif.mac",
	[CHAOS_CONFIG_VIF_BRIDGE] = "vif.bridge",
	[CHAOS_CONFIG_VIF_IP] = "vif.ip",
	[CHAOS_CONFIG_VIF_VIFNAME] = "vif.vifname",
	[CHAOS_CONFIG_VIF_SCRIPT] = "vif.script",
	[CHAOS_CONFIG_VIF_RATE] = "vif.rate",
	[CHAOS_CONFIG_VIF_MTU] = "vif.mtu",
	[CHAOS_CONFIG_DISK_COUNT] = "disk",
	[CHAOS_CONFIG_DISK_TARGET] = "disk.target",
	[CHAOS_CONFIG_DISK_VDEV] = "disk.vdev",
	[CHAOS_CONFIG_DISK_ACCESS] = "disk.access",
	[CHAOS_CONFIG_DISK_DEVTYPE] = "disk.devtype",
	[CHAOS_CONFIG_VIF_DEVID] = "vif.devid",
	[CHAOS_CONFIG_VIF_GATEWAYDEV] = "vif.gatewaydev",
	[CHAOS_CONFIG_VIF_ISOLATED] = "vif.isolated",
	[CHAOS_CONFIG_CONDUIT_LISTEN] = "conduit_listen",
	[CHAOS_CONFIG_CONDUIT_CONNECT] = "conduit_connect",
	[CHAOS_CONFIG_BAKED] = "baked",
	[CHAOS_CONFIG_USERDATA] = "userdata",
};

/* The row for "KEY" or "KEY.OPTION", and what has its member. NULL if there is no such value. */
static const struct key *locate(const struct chaos_config *config, const char *name, uint32_t index,
				bool wants_item, const void **owner)
{
	const char *dot = strchrnul(name, '.');
	const struct key *key = key_find(config_keys, name, dot - name);

	*owner = config;
	if (!key || !key->items || !(*dot || wants_item))
		return *dot || index ? NULL : key;
	if (index >= *key_count(key, config))
		return NULL;
	*owner = key_item(key, config, index);
	if (*dot)
		return key_find(key->items->keys, dot + 1, strlen(dot + 1));
	return key_has_devices(key) ? NULL : key->items->keys;
}

const char *chaos_config_get_string(const struct chaos_config *config, const char *key,
				    uint32_t index)
{
	const void *owner;
	const struct key *row = locate(config, key, index, true, &owner);

	return row ? key_string(row, owner) : NULL;
}

uint64_t chaos_config_get_number(const struct chaos_config *config, const char *key, uint32_t index)
{
	const void *owner;
	const struct key *row = locate(config, key, index, false, &owner);

	return row && row->type != KEY_CHOICE ? key_number(row, owner) : 0;
}

const char *chaos_config_string(const struct chaos_config *config, enum chaos_config_field field,
				uint32_t index)
{
	return chaos_config_get_string(config, field < COUNT_OF(fields) ? fields[field] : "",
				       index);
}

uint64_t chaos_config_number(const struct chaos_config *config, enum chaos_config_field field,
			     uint32_t index)
{
	/* By its name, a list of conduits would give its length. */
	if (field >= COUNT_OF(fields) || chaos_config_string(config, field, index))
		return 0;
	return chaos_config_get_number(config, fields[field], index);
}

const char *chaos_config_label(const struct chaos_config *config, const char *key)
{
	return config_label(config, key);
}

int chaos_config_next_cpu(const struct chaos_config *config, uint32_t vcpu, uint32_t from)
{
	const struct config_cpus *cpus = config_cpus_of(&config->cpus, vcpu);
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
	return config_parse_file(text, origin, overrides, error);
}

struct chaos_config *chaos_config_read(const char *path, const char *const *overrides,
				       chaos_config_fault *report, void *context,
				       struct chaos_error *error)
{
	return config_read(path, overrides, report, context, error);
}

const char *chaos_config_warning(const struct chaos_config *config, uint32_t index)
{
	return index < config->warning_count ? config->warnings[index].message : NULL;
}

struct chaos_config *chaos_config_copy(const struct chaos_config *config, struct chaos_error *error)
{
	return config_copy(config, error);
}

char *chaos_config_format(const struct chaos_config *config, struct chaos_error *error)
{
	return config_format(config, error);
}

char *chaos_config_json(const struct chaos_config *config, struct chaos_error *error)
{
	return config_to_json(config, error);
}

void chaos_config_free(struct chaos_config *config)
{
	config_free(config);
}
