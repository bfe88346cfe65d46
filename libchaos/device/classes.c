// SPDX-License-Identifier: BSD-2-Clause
/* The types of device, and taking them through their steps. */
#include "device/share.h"
#include "state/record_config.h"

extern const struct device_class conduit_class, disk_class, port_class, vif_class;

/* In the order in which they are attached. */
const struct device_class *const device_classes[DEVICE_CLASSES_MAX + 1] = {
	&conduit_class, &disk_class, &port_class, &share_class, &vif_class,
};

int device_do(const struct devices *all, const struct device_class *class, uint32_t index,
	      enum device_step step, struct chaos_error *error)
{
	struct device device = { all, index, all->prepared };

	/* A shell has only what can be prepared. */
	if (!class->steps[step] || (all->is_for_pool && !class->steps[DEVICE_PREPARE]))
		return 0;
	for (size_t i = 0; device.prepared && device_classes[i] != class; i++)
		device.prepared++;
	return class->steps[step](&device, error);
}

int device_do_last(const struct devices *all, const struct device_class *class,
		   const enum device_step *steps, struct chaos_error *error)
{
	for (; *steps != DEVICE_STEPS; steps++)
		if (device_do(all, class, class->count(all->config) - 1, *steps, error))
			return -1;
	return 0;
}

int devices_do(const struct devices *all, enum device_step step, struct chaos_error *error)
{
	for (const struct device_class *const *each = device_classes; *each; each++)
		for (uint32_t i = 0; i < (*each)->count(all->config); i++)
			if (device_do(all, *each, i, step, error))
				return -1;
	return 0;
}

void devices_do_recorded(struct chaos_host *host, struct record *record, enum device_step step)
{
	/* A shell has no name, and no config yet. */
	cleanup_config struct chaos_config *config =
		record->facts.name[0] ? record_config(record, NULL) : NULL;

	if (config)
		devices_do(&(struct devices){ host, config, .guest = &record->facts }, step, NULL);
}

void devices_discard(const struct devices *all)
{
	for (size_t i = 0; device_classes[i]; i++)
		if (device_classes[i]->discard)
			device_classes[i]->discard(all, &all->prepared[i]);
}

bool devices_need_plugging(const struct chaos_config *config)
{
	for (const struct device_class *const *each = device_classes; *each; each++)
		if ((*each)->key && (*each)->count(config))
			return true;
	return false;
}

bool devices_can_use(const struct chaos_config *config, const struct prepared *prepared)
{
	for (const struct device_class *const *each = device_classes; *each; each++, prepared++)
		for (uint32_t i = 0; i < prepared->count; i++)
			if (i >= (*each)->count(config) || (*each)->id(config, i) != i ||
			    (*each)->script(config, i))
				return false;
	return true;
}

const struct device_class *device_class_of(enum chaos_device_type type, struct chaos_error *error)
{
	for (const struct device_class *const *each = device_classes; *each; each++)
		if ((*each)->key && (*each)->public_type == type)
			return *each;
	error_invalid(error, "unknown device type %d", type);
	return NULL;
}

struct noxs_ioc_device device_address(const struct device_class *class, uint32_t domid,
				      const struct chaos_config *config, uint32_t index)
{
	return (struct noxs_ioc_device){ domid, class->type, class->id(config, index) };
}
