// SPDX-License-Identifier: BSD-2-Clause
#include "state/copy_config.h"

#include <string.h>

#include "config/stated.h"

static struct short_text path_of(const char *name, const struct config_disk *disk)
{
	return short_text(BAKED_FOLDER "/%s/%s.img", name, disk->vdev);
}

bool disk_is_baked(const struct chaos_config *config, const struct config_disk *disk)
{
	return config->baked && !strcmp(disk->target, path_of(config->baked, disk).text);
}

/* One of the two measures of a guest. */
struct measure {
	const char *key, *ceiling_key, *unit;
};

static const struct measure memory = { "memory", "maxmem", " MiB" };
static const struct measure vcpus = { "vcpus", "maxvcpus", "" };

static int check_size(const struct measure *measure, const char *key, uint32_t size, uint32_t least,
		      uint32_t most, struct chaos_error *error)
{
	if (size < least)
		return error_invalid(error,
				     "%s (%u%s) is less than the %u%s that it was baked with", key,
				     size, measure->unit, least, measure->unit);
	if (size > most)
		return error_invalid(error,
				     "%s (%u%s) is more than its ceiling of %u%s (bake it with a "
				     "larger %s)",
				     key, size, measure->unit, most, measure->unit,
				     measure->ceiling_key);
	return 0;
}

/* The ceiling is built into the guest, so a lower one is not kept. */
static int settle_size(const struct measure *measure, uint32_t *size, uint32_t *ceiling,
		       uint32_t least, uint32_t most, bool is_restart, struct chaos_error *error)
{
	uint32_t wanted_ceiling = *ceiling;

	if (!*size || (is_restart && *size < least))
		*size = least;
	*ceiling = most;
	if (check_size(measure, measure->key, *size, least, most, error))
		return -1;
	return wanted_ceiling ? check_size(measure, measure->ceiling_key, wanted_ceiling, least,
					   most, error) :
				0;
}

/* The guest has sized its tables by these. */
static int settle_limits(struct config_limits *own, const struct config_limits *baked,
			 bool is_restart, struct chaos_error *error)
{
	const struct config_limits wanted = {
		own->grant_frames ?: baked->grant_frames,
		own->event_channels ?: baked->event_channels,
		own->maptrack_frames.is_given ? own->maptrack_frames : baked->maptrack_frames,
	};

	*own = *baked;
	if (is_restart || config_limits_equal(&wanted, baked))
		return 0;
	return error_invalid(error, "a copy keeps the max_grant_frames, max_maptrack_frames and "
				    "max_event_channels that it was baked with (bake it again)");
}

struct config_disk *disk_with_vdev(const struct chaos_config *config,
				   const struct config_disk *like)
{
	for (uint32_t i = 0; i < config->disk_count; i++)
		if (vdev_number(config->disks[i].vdev) == vdev_number(like->vdev))
			return &config->disks[i];
	return NULL;
}

static bool has_vif(const struct chaos_config *config, uint32_t devid)
{
	for (uint32_t i = 0; i < config->vif_count; i++)
		if (config->vifs[i].devid == devid)
			return true;
	return false;
}

static int too_many(const char *what, int limit, struct chaos_error *error)
{
	return error_invalid(error,
			     "with its own %s, the copy would have more than the limit of %d", what,
			     limit);
}

/* The config that it was baked from may serve for a copy, and so name the disk's source. */
static int check_own_disk(const struct config_disk *own, const struct config_disk *baked,
			  const char *path, struct chaos_error *error)
{
	if (strcmp(own->target, baked->target) != 0 && strcmp(own->target, path) != 0)
		return error_invalid(error, "it has its own disk %s (give \"%.400s\" another vdev)",
				     baked->vdev, own->target);
	if (own->writable != baked->writable)
		return error_invalid(error, "its disk %s was baked %s", baked->vdev,
				     baked->writable ? "writable" : "read-only");
	return 0;
}

/* At a restart the guest needs its disk back, whatever was attached in its place. */
static int inherit_disk(struct chaos_config *config, const struct config_disk *baked,
			bool is_restart, struct chaos_error *error)
{
	struct config_disk *disk = disk_with_vdev(config, baked);
	struct short_text path = path_of(config->baked, baked);
	uint32_t iops = disk ? disk->iops : 0, bps = disk ? disk->bps : 0;

	if (disk && !is_restart && check_own_disk(disk, baked, path.text, error))
		return -1;
	if (!disk && config->disk_count == CONFIG_DISKS_MAX)
		return too_many("disks", CONFIG_DISKS_MAX, error);
	if (disk) {
		free(disk->target);
	} else {
		disk = reallocarray(config->disks, config->disk_count + 1, sizeof(*disk));
		if (!disk)
			return error_no_memory(error);
		config->disks = disk;
		disk += config->disk_count++;
	}
	*disk = *baked;
	disk->script[0] = '\0';
	disk->iops = iops ?: baked->iops;
	disk->bps = bps ?: baked->bps;
	disk->target = strdup(path.text);
	return disk->target ? 0 : error_no_memory(error);
}

/* All but what is one guest's own. */
static int inherit_vif(struct chaos_config *config, const struct config_vif *baked,
		       struct chaos_error *error)
{
	struct config_vif *vif;

	if (has_vif(config, baked->devid))
		return 0;
	/* An image may have been imported, and must not choose what runs as root. */
	if (baked->script == CONFIG_VIF_SITE)
		return error_invalid(error,
				     "its vif %u had script \"%s\", which a copy does not inherit "
				     "(give the copy a vif with that devid)",
				     baked->devid, baked->script_name);
	if (config->vif_count == CONFIG_VIFS_MAX)
		return too_many("vifs", CONFIG_VIFS_MAX, error);
	vif = reallocarray(config->vifs, config->vif_count + 1, sizeof(*vif));
	if (!vif)
		return error_no_memory(error);
	config->vifs = vif;
	/* A pool's shells have theirs in the order of their devids. */
	for (vif += config->vif_count++; vif > config->vifs && vif[-1].devid > baked->devid; vif--)
		*vif = vif[-1];
	*vif = *baked;
	vif->mac[0] = vif->vifname[0] = '\0';
	vif->ip = NULL;
	vif->rate = baked->rate ? strdup(baked->rate) : NULL;
	return baked->rate && !vif->rate ? error_no_memory(error) : 0;
}

/* A managed network's came last on its command line. */
static bool find_baked_address(struct prefix *address, const struct chaos_config *model)
{
	if (model->vif_count && model->vifs[0].network[0])
		return prefix_find(address, AF_INET, model->vifs[0].ip);
	return stated_parse(address, stated_word(model->cmdline, "ip="));
}

/* A copy with no ip= has its image's. Once its config says so, no second copy can have it. */
static int inherit_address(struct chaos_config *config, const struct chaos_config *model,
			   struct chaos_error *error)
{
	const char *own = config->cmdline ?: "";
	struct prefix address;
	char *both;

	if (!config->vif_count || config->vifs[0].network[0] || stated_word(own, "ip=") ||
	    !find_baked_address(&address, model))
		return 0;
	if (asprintf(&both, "ip=%s%s%s", prefix_text(&address).text, *own ? " " : "", own) < 0)
		return error_no_memory(error);
	free(config->cmdline);
	config->cmdline = both;
	if (strlen(both) <= CONFIG_CMDLINE_MAX)
		return 0;
	return error_invalid(error, "with its ip=, the command line is past the limit of %d bytes",
			     CONFIG_CMDLINE_MAX);
}

static int complete(struct chaos_config *config, const struct baked *baked, bool is_restart,
		    struct chaos_error *error)
{
	const struct chaos_config *model = baked->config;
	bool is_noxs = baked->guest.store == CHAOS_STORE_NOXS;

	if (config->store == (is_noxs ? CONFIG_STORE_XENSTORE : CONFIG_STORE_NOXS))
		return error_invalid(error,
				     "it was baked on %s, and a copy cannot change its store",
				     is_noxs ? "noxs" : "XenStore");
	if (settle_size(&memory, &config->memory_mib, &config->maxmem_mib, model->memory_mib,
			model->maxmem_mib, is_restart, error) ||
	    settle_size(&vcpus, &config->vcpus, &config->maxvcpus, model->vcpus, model->maxvcpus,
			is_restart, error))
		return -1;
	if (settle_limits(&config->limits, &model->limits, is_restart, error))
		return -1;
	config->cpu_weight = config->cpu_weight ?: model->cpu_weight;
	if (!config->cap.is_given)
		config->cap = model->cap;
	if (config_check_vcpus(config, &(const char *){ NULL }, error))
		return -1;
	for (uint32_t i = 0; i < model->vif_count; i++)
		if (inherit_vif(config, &model->vifs[i], error))
			return -1;
	for (uint32_t i = 0; i < model->disk_count; i++)
		if (inherit_disk(config, &model->disks[i], is_restart, error))
			return -1;
	return inherit_address(config, model, error);
}

struct chaos_config *copy_config(const struct chaos_config *config, bool is_restart,
				 struct chaos_error *error)
{
	cleanup_close int folder = baked_store_hold(config->baked, error);
	cleanup_baked struct baked baked = { config->baked, .folder = folder };
	cleanup_config struct chaos_config *copy = NULL;

	if (folder < 0 || manifest_read(&baked, error))
		return NULL;
	copy = config_copy_absolute(config, error);
	if (copy && complete(copy, &baked, is_restart, error)) {
		baked_failed(&baked, error);
		return NULL;
	}
	return take_pointer(copy);
}

int copy_config_check(const struct baked *baked, const struct chaos_config *config,
		      struct chaos_error *error)
{
	const struct chaos_config *model = baked->config;
	bool fits = config->maxmem_mib == model->maxmem_mib &&
		    config->maxvcpus == model->maxvcpus &&
		    config_limits_equal(&config->limits, &model->limits) &&
		    config->memory_mib >= model->memory_mib && config->vcpus >= model->vcpus;
	uint32_t baked_disks = 0;

	for (uint32_t i = 0; i < model->vif_count; i++)
		fits &= has_vif(config, model->vifs[i].devid);
	for (uint32_t i = 0; i < config->disk_count; i++) {
		const struct config_disk *disk = &config->disks[i];

		baked_disks += disk_is_baked(config, disk);
		fits &= disk_is_baked(config, disk) == !!disk_with_vdev(model, disk);
	}
	if (fits && baked_disks == model->disk_count)
		return 0;
	return error_invalid(error, "it has been replaced by another");
}
