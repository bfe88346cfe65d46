// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: a config past its limits, one that changes when it is written and read again,
 * or a refusal that does not say where.
 *
 * The input's pieces are a file and its key=value arguments. One that starts with "+v" or "+d" is
 * instead a vif or a disk to attach afterwards.
 */
#include "config/config.h"
#include "fuzz.h"

#define PIECES_MAX 8

static void check_limits(const struct chaos_config *config)
{
	size_t cmdline_max = config->type == CONFIG_PV ? CONFIG_CMDLINE_PV_MAX : CONFIG_CMDLINE_MAX;
	uint32_t maxmem_mib = config->maxmem_mib ?: CONFIG_MEMORY_MAX_MIB;
	uint32_t maxvcpus = config->maxvcpus ?: CONFIG_VCPUS_MAX;
	const char *name = config->name;

	check(!name || (*name && strlen(name) <= CONFIG_NAME_MAX && is_printable(name) &&
			!strchr(name, '/') && !same_text(name, ".") && !same_text(name, "..")));
	check(!config->kernel || is_printable(config->kernel));
	check(!config->ramdisk || is_printable(config->ramdisk));
	check(!config->cmdline || strlen(config->cmdline) <= cmdline_max);
	check(config->baked || (config->memory_mib && config->maxmem_mib && config->vcpus &&
				config->maxvcpus && !config->userdata));
	check(!config->baked ||
	      (*config->baked && *config->baked != '.' &&
	       strlen(config->baked) <= CONFIG_BAKED_MAX && is_printable(config->baked) &&
	       !strchr(config->baked, '/') && config->type == CONFIG_PVH && !config->kernel &&
	       !config->ramdisk));
	check(config->memory_mib <= maxmem_mib && maxmem_mib <= CONFIG_MEMORY_MAX_MIB);
	check(config->vcpus <= maxvcpus && maxvcpus <= CONFIG_VCPUS_MAX &&
	      config->cpus.count <= maxvcpus);
	check(config->vif_count <= CONFIG_VIFS_MAX && config->disk_count <= CONFIG_DISKS_MAX);
	for (uint32_t i = 0; i < config->vif_count; i++) {
		const struct config_vif *vif = &config->vifs[i];

		check(*vif->bridge || vif->script == CONFIG_VIF_ROUTE);
		check(is_printable(vif->bridge) && !strpbrk(vif->bridge, "/% "));
		check(is_printable(vif->vifname) && !strpbrk(vif->vifname, "/%: "));
		check(vif->devid <= CONFIG_DEVID_MAX && (!vif->rate || vif->rate_bytes));
		for (uint32_t other = 0; other < i; other++)
			check(config->vifs[other].devid != vif->devid);
	}
	for (uint32_t i = 0; i < config->disk_count; i++) {
		const struct config_disk *disk = &config->disks[i];

		check(*disk->target && is_printable(disk->target) && is_printable(disk->vdev));
		check(!disk->cdrom || !disk->writable);
	}
}

static void check_same_vif(const struct config_vif *a, const struct config_vif *b)
{
	check(same_text(a->mac, b->mac) && same_text(a->bridge, b->bridge));
	check(same_text(a->vifname, b->vifname) && same_text(a->gatewaydev, b->gatewaydev));
	check(same_text(a->ip, b->ip) && same_text(a->rate, b->rate));
	check(a->rate_bytes == b->rate_bytes && a->rate_interval_us == b->rate_interval_us);
	check(a->devid == b->devid && a->mtu == b->mtu);
	check(a->script == b->script && a->isolated == b->isolated);
}

static void check_same_disk(const struct config_disk *a, const struct config_disk *b)
{
	check(same_text(a->target, b->target) && same_text(a->vdev, b->vdev));
	check(a->writable == b->writable && a->cdrom == b->cdrom);
}

static void check_same_affinity(const struct config_affinity *a, const struct config_affinity *b)
{
	check(a->count == b->count && a->is_shared == b->is_shared);
	check(!a->count || !memcmp(a->sets, b->sets, a->count * sizeof(*a->sets)));
}

static void check_same(const struct chaos_config *a, const struct chaos_config *b)
{
	check(same_text(a->name, b->name) && same_text(a->uuid, b->uuid));
	check(a->type == b->type && a->store == b->store && !memcmp(a->on, b->on, sizeof(a->on)));
	check(same_text(a->kernel, b->kernel) && same_text(a->ramdisk, b->ramdisk));
	check(same_text(a->baked, b->baked) && same_text(a->userdata, b->userdata));
	check(same_text(a->cmdline, b->cmdline));
	check(a->memory_mib == b->memory_mib && a->maxmem_mib == b->maxmem_mib);
	check(a->vcpus == b->vcpus && a->maxvcpus == b->maxvcpus);
	check_same_affinity(&a->cpus, &b->cpus);
	check_same_affinity(&a->cpus_soft, &b->cpus_soft);
	check(same_text(a->cpupool, b->cpupool) && a->cpu_weight == b->cpu_weight);
	check(a->cap.value == b->cap.value && a->cap.is_given == b->cap.is_given);
	check(config_limits_equal(&a->limits, &b->limits));
	check(a->label_count == b->label_count && a->label_count <= CONFIG_LABELS_MAX);
	for (uint32_t i = 0; i < a->label_count; i++)
		check(same_text(a->labels[i], b->labels[i]) && is_printable(a->labels[i]));
	check(a->vif_count == b->vif_count && a->disk_count == b->disk_count);
	for (uint32_t i = 0; i < a->vif_count; i++)
		check_same_vif(&a->vifs[i], &b->vifs[i]);
	for (uint32_t i = 0; i < a->disk_count; i++)
		check_same_disk(&a->disks[i], &b->disks[i]);
}

static void check_config(const struct chaos_config *config)
{
	char *text = config_format(config, NULL);
	struct chaos_config *again = text ? chaos_config_parse(text, NULL, NULL, NULL) : NULL;

	check_limits(config);
	check(again && strlen(text) <= CONFIG_TEXT_MAX);
	check_same(config, again);
	chaos_config_free(again);
	free(text);
}

static void check_refusal(const struct chaos_error *error)
{
	check_error(error);
	check(error->code == CHAOS_ERROR_INVALID || error->code == CHAOS_ERROR_UNSUPPORTED);
}

static struct chaos_config *load(struct bytes file, char *const *arguments)
{
	struct chaos_error error = NO_ERROR;
	int fd = file_of(file);
	struct chaos_config *config =
		chaos_config_load(path_of(fd), (const char *const *)arguments, &error);

	if (!config) {
		check_refusal(&error);
		check(starts_with(error.message, path_of(fd)) ||
		      (*arguments && starts_with(error.message, "argument '")));
	}
	close_fd(&fd);
	return config;
}

static bool attach(struct chaos_config *config, const char *device)
{
	struct chaos_error error = NO_ERROR;

	if (!config_add_item(config, device[1] == 'v' ? "vif" : "disk", device + 2, &error))
		return true;
	check_refusal(&error);
	return false;
}

bool fuzz_target(struct bytes input)
{
	char *arguments[PIECES_MAX + 1] = { 0 }, *devices[PIECES_MAX] = { 0 };
	size_t argument_count = 0, device_count = 0;
	struct bytes file = take_piece(&input);
	struct chaos_config *config;
	bool accepted;

	while (input.size && argument_count + device_count < PIECES_MAX) {
		char *text = take_text(&input);

		if (starts_with(text, "+v") || starts_with(text, "+d"))
			devices[device_count++] = text;
		else
			arguments[argument_count++] = text;
	}
	config = load(file, arguments);
	accepted = config;
	for (size_t i = 0; accepted && i < device_count; i++)
		accepted = attach(config, devices[i]);
	if (accepted)
		check_config(config);

	chaos_config_free(config);
	for (size_t i = 0; i < PIECES_MAX; i++) {
		free(arguments[i]);
		free(devices[i]);
	}
	return accepted;
}
