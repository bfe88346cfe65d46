// SPDX-License-Identifier: BSD-2-Clause
#include "state/container_config.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "noxs_agent.h"
#include "state/copy_config.h"
#include "state/layer_folder.h"

#define GUEST "/share/chaos/images/tinyx-noop"
#define DEFAULT_LAYER_MIB (10 * 1024)

static uint32_t mix(uint32_t sum, uint64_t value)
{
	return ((sum ^ value ^ value >> 32) * 0x9e3779b97f4a7c15ULL) >> 32;
}

static int find_guest(struct container_base *base, uint32_t *digest, struct chaos_error *error)
{
	static const char folders[][sizeof("/usr/local" GUEST)] = { "/usr/local" GUEST,
								    "/usr" GUEST };
	struct stat kernel, ramdisk;

	for (size_t i = 0; i < COUNT_OF(folders); i++) {
		if (stat(formatted("%s/kernel", folders[i]), &kernel) ||
		    stat(formatted("%s/initramfs", folders[i]), &ramdisk))
			continue;
		base->guest = folders[i];
		*digest = mix(mix(mix(mix(0, kernel.st_size), kernel.st_mtime), ramdisk.st_size),
			      ramdisk.st_mtime);
		return 0;
	}
	return error_unavailable(error, "a container needs the kernel in /usr" GUEST
					" (install chaos-images-linux)");
}

struct config_disk *container_kept_layer(const struct chaos_config *config)
{
	static const struct config_disk kept = { .vdev = KEPT_LAYER };

	return config->image ? disk_with_vdev(config, &kept) : NULL;
}

bool container_outlasts_host(const struct chaos_config *config)
{
	const struct config_disk *kept = container_kept_layer(config);

	return config->image && config->on[CONFIG_ON_POWEROFF] != CONFIG_DESTROY &&
	       (!kept || !strcmp(kept->target, LAYER_FOLDER "/" KEPT_LAYER));
}

/* All that a copy cannot change. One that is baked with a managed address must be given another. */
static uint32_t digest_size(const struct chaos_config *config, uint32_t layer_mib)
{
	const struct config_limits *limits = &config->limits;
	const uint64_t values[] = {
		config->maxmem_mib,
		config->memory_mib,
		config->vcpus,
		config->maxvcpus,
		layer_mib,
		config->vif_count ? 1 + 2 * config->vifs[0].devid + !*config->vifs[0].network : 0,
		limits->grant_frames,
		limits->event_channels,
		limits->maptrack_frames.is_given ? limits->maptrack_frames.value + 1 : 0,
	};
	uint32_t digest = 0;

	for (size_t i = 0; i < COUNT_OF(values); i++)
		digest = mix(digest + 1, values[i]);
	return digest;
}

int container_find_base(struct container_base *base, const struct chaos_config *config,
			struct chaos_error *error)
{
	uint32_t guest;

	if (image_store_find(config->image, base->image_id, error) ||
	    find_guest(base, &guest, error))
		return -1;
	base->layer_mib = config->container.layer_mib ?: DEFAULT_LAYER_MIB;
	base->name = short_text(BASE_PREFIX "%.*s-%08" PRIx32 "-%08" PRIx32, BASE_ID_DIGITS,
				base->image_id, guest, digest_size(config, base->layer_mib));
	base->kin_length = strrchr(base->name.text, '-') - base->name.text;
	return 0;
}

bool container_base_exists(const char *name)
{
	return !access(formatted(BAKED_FOLDER "/%s", name), F_OK);
}

struct short_text container_base_image(const char *name)
{
	const char *id = name && starts_with(name, BASE_PREFIX) ? name + strlen(BASE_PREFIX) : "";

	return short_text(
		"%.*s", strspn(id, "0123456789abcdef") == BASE_ID_DIGITS ? BASE_ID_DIGITS : 0, id);
}

struct short_text volume_file(const char *name)
{
	return short_text(VOLUME_FOLDER "/%s" VOLUME_SUFFIX, name);
}

/* From the end, so that a config's own disks can go on from xvdc. */
struct short_text volume_device(const struct config_volume *volume, uint32_t index)
{
	return volume->is_named ? short_text("xvd%c", 'z' - index) : short_text("volume.%u", index);
}

/* A fork has put a layer in its place. */
static int add_disk(struct chaos_config *config, const struct config_volume *volume,
		    const char *vdev, struct chaos_error *error)
{
	const struct short_text file = volume_file(volume->source);
	struct config_disk like = { 0 };
	const struct config_disk *had;

	strlcpy(like.vdev, vdev, sizeof(like.vdev));
	had = disk_with_vdev(config, &like);
	if (had && strncmp(had->target, STATE_FOLDER "/", strlen(STATE_FOLDER "/")) != 0)
		return error_invalid(error, "disk %s is needed for a volume (give it another vdev)",
				     vdev);
	return had ? 0 :
		     config_add_item(config, "disk",
				     formatted("vdev=%s,access=%s,target=%s", vdev,
					       volume->writable ? "rw" : "ro", file.text),
				     error);
}

static int add_share(struct chaos_config *config, const struct config_volume *volume,
		     const char *tag, struct chaos_error *error)
{
	for (uint32_t i = 0; i < config->share_count; i++)
		if (!strcmp(config->shares[i].tag, tag))
			return 0;
	return config_add_share(config, tag, volume->source, volume->writable, error);
}

static int add_volumes(struct chaos_config *config, struct chaos_error *error)
{
	struct config_volume volume;

	for (uint32_t i = 0; i < config->container.volumes.count; i++) {
		config_split_volume(&volume, config->container.volumes.items[i]);
		if (!*volume.source)
			continue;
		if (volume.is_named ?
			    add_disk(config, &volume, volume_device(&volume, i).text, error) :
			    add_share(config, &volume, volume_device(&volume, i).text, error))
			return -1;
	}
	return 0;
}

static bool is_base_disk(const struct config_disk *disk)
{
	return vdev_number(disk->vdev) == vdev_number(NOXS_CONTAINER_IMAGE) ||
	       vdev_number(disk->vdev) == vdev_number(NOXS_CONTAINER_LAYER);
}

/* A config that was a guest's has those of its base, or of its fork. */
static int drop_base_disks(struct chaos_config *config, struct chaos_error *error)
{
	for (uint32_t i = config->disk_count; i--;) {
		if (!is_base_disk(&config->disks[i]))
			continue;
		if (!config->baked)
			return error_invalid(error,
					     "disk %s is the container's own (start from xvdc)",
					     config->disks[i].vdev);
		config_remove_item(config, "disk", i);
	}
	return 0;
}

struct chaos_config *container_config(const struct chaos_config *config, const char *base,
				      struct chaos_error *error)
{
	cleanup_config struct chaos_config *own = config_copy_absolute(config, error);

	if (!own || drop_base_disks(own, error) || add_volumes(own, error))
		return NULL;
	free(take_pointer(own->baked));
	return value_copy(&own->baked, base, error) ? NULL : take_pointer(own);
}

struct chaos_config *container_config_again(const struct chaos_config *config,
					    struct chaos_error *error)
{
	struct container_base base;

	if (config->baked && container_base_exists(config->baked))
		return config_copy(config, error);
	if (container_find_base(&base, config, error))
		return NULL;
	return container_config(config, base.name.text, error);
}
