// SPDX-License-Identifier: BSD-2-Clause
/* What may change in the config of a guest that has run, and what it keeps. */
#include "config/keys.h"

static bool differs(const struct key *key, const void *saved, const void *owner)
{
	return key_number(key, saved) != key_number(key, owner) ||
	       key_has_number(key, saved) != key_has_number(key, owner) ||
	       strcmp(key_string(key, saved) ?: "", key_string(key, owner) ?: "") != 0;
}

/* The last change is named, as it may be the cause of others: baked takes the kernel away. */
static const char *changed_member(const struct key *table, const void *saved, const void *owner)
{
	const char *part = NULL;

	for_each_key(key, table) {
		if (key->fixed && differs(key, saved, owner)) {
			part = key->fixed;
			continue;
		}
		for (uint32_t i = 0; key->fixed && key->items && i < *key_count(key, owner); i++) {
			const void *before = key_item(key, saved, i),
				   *now = key_item(key, owner, i);

			part = changed_member(key->items->keys, before, now) ?: part;
			if (key->items->changed)
				part = key->items->changed(before, now) ?: part;
		}
	}
	return part;
}

const char *changed_part(const struct chaos_config *saved, const struct chaos_config *config)
{
	return changed_member(config_keys, saved, config);
}

const char *changed_hardware(const struct chaos_config *saved, const struct chaos_config *config)
{
	struct chaos_config same_boot = *config;

	same_boot.store = saved->store;
	same_boot.kernel = saved->kernel;
	same_boot.ramdisk = saved->ramdisk;
	same_boot.cmdline = saved->cmdline;
	return changed_part(saved, &same_boot);
}

static int inherit_vif(struct config_vif *vif, const struct config_vif *old,
		       struct chaos_error *error)
{
	if (!vif->mac[0])
		memcpy(vif->mac, old->mac, sizeof(vif->mac));
	if (vif->ip || !old->ip || !vif->network[0] || strcmp(vif->network, old->network) != 0)
		return 0;
	return value_copy(&vif->ip, old->ip, error);
}

int config_inherit_addresses(struct chaos_config *config, const struct chaos_config *old,
			     struct chaos_error *error)
{
	for (uint32_t i = 0; i < config->vif_count; i++)
		for (uint32_t j = 0; j < old->vif_count; j++)
			if (config->vifs[i].devid == old->vifs[j].devid &&
			    inherit_vif(&config->vifs[i], &old->vifs[j], error))
				return -1;
	return 0;
}

int config_inherit(struct chaos_config *config, const struct chaos_config *old,
		   struct chaos_error *error)
{
	if (!config->uuid[0])
		memcpy(config->uuid, old->uuid, sizeof(config->uuid));
	if (config_inherit_addresses(config, old, error))
		return -1;
	return config->name ? 0 : value_copy(&config->name, old->name, error);
}
