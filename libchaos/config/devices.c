// SPDX-License-Identifier: BSD-2-Clause
/* Adding devices to a resolved config, and taking them out. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "config/resolve.h"

#define SPEC_MAX (2 * CONFIG_PATH_MAX)

/* Returns the array with one more item, zeroed. On failure the old one stands. */
static void *grow(void *array, uint32_t count, size_t size, uint32_t most, const char *what,
		  struct chaos_error *error)
{
	char *larger;

	if (count == most) {
		error_invalid(error, "the guest has %u %s already, which is the limit", most, what);
		return NULL;
	}
	larger = reallocarray(array, count + 1, size);
	if (larger)
		memset(larger + count * size, 0, size);
	else
		error_no_memory(error);
	return larger;
}

static int add_item(struct chaos_config *config, const char *spec,
		    int (*add)(struct chaos_config *config, char *text, struct chaos_error *error),
		    struct chaos_error *error)
{
	char text[SPEC_MAX + 1];

	if (strlen(spec) > SPEC_MAX || !text_is_printable(spec))
		return error_invalid(error, "a device must be printable UTF-8 of at most %d bytes",
				     SPEC_MAX);
	memcpy(text, spec, strlen(spec) + 1);
	return add(config, text, error);
}

static int add_vif(struct chaos_config *config, const char *spec, struct chaos_error *error)
{
	struct config_vif *vifs = grow(config->vifs, config->vif_count, sizeof(*vifs),
				       CONFIG_VIFS_MAX, "vifs", error);

	if (!vifs)
		return -1;
	config->vifs = vifs;
	return add_item(config, spec, vif_add, error);
}

static int add_disk(struct chaos_config *config, const char *spec, struct chaos_error *error)
{
	struct config_disk *disks = grow(config->disks, config->disk_count, sizeof(*disks),
					 CONFIG_DISKS_MAX, "disks", error);

	if (!disks)
		return -1;
	config->disks = disks;
	return add_item(config, spec, disk_add, error);
}

static void remove_vif(struct chaos_config *config, uint32_t index)
{
	struct config_vif *vif = &config->vifs[index];

	free(vif->ip);
	free(vif->rate);
	memmove(vif, vif + 1, (--config->vif_count - index) * sizeof(*vif));
}

static void remove_disk(struct chaos_config *config, uint32_t index)
{
	struct config_disk *disk = &config->disks[index];

	free(disk->target);
	memmove(disk, disk + 1, (--config->disk_count - index) * sizeof(*disk));
}

int config_add_item(struct chaos_config *config, const char *key, const char *spec,
		    struct chaos_error *error)
{
	if (!strcmp(key, "vif"))
		return add_vif(config, spec, error);
	return add_disk(config, spec, error);
}

void config_remove_item(struct chaos_config *config, const char *key, uint32_t index)
{
	if (!strcmp(key, "vif"))
		remove_vif(config, index);
	else
		remove_disk(config, index);
}
