// SPDX-License-Identifier: BSD-2-Clause
/* Copying a config. */
#include <string.h>

#include "base/error.h"
#include "config/config.h"

/* Make a borrowed pointer the copy's own. After a failure it is NULL. */
static bool own(void *pointer, size_t size)
{
	void **at = pointer, *borrowed = *at;

	*at = borrowed && size ? malloc(size) : NULL;
	if (*at)
		memcpy(*at, borrowed, size);
	return *at || !borrowed || !size;
}

static bool own_text(char **text)
{
	return own(text, *text ? strlen(*text) + 1 : 0);
}

struct chaos_config *config_copy(const struct chaos_config *config, struct chaos_error *error)
{
	struct chaos_config *copy = malloc(sizeof(*copy));
	bool ok = true;

	if (!copy) {
		error_no_memory(error);
		return NULL;
	}
	*copy = *config;
	ok &= own_text(&copy->name);
	ok &= own_text(&copy->kernel);
	ok &= own_text(&copy->ramdisk);
	ok &= own_text(&copy->baked);
	ok &= own_text(&copy->userdata);
	ok &= own_text(&copy->cmdline);
	ok &= own(&copy->cpus, copy->cpus_count * sizeof(*copy->cpus));
	ok &= own(&copy->listens.names, copy->listens.count * sizeof(*copy->listens.names));
	ok &= own(&copy->connects.names, copy->connects.count * sizeof(*copy->connects.names));
	ok &= own(&copy->vifs, copy->vif_count * sizeof(*copy->vifs));
	ok &= own(&copy->disks, copy->disk_count * sizeof(*copy->disks));
	copy->vif_count = copy->vifs ? copy->vif_count : 0;
	copy->disk_count = copy->disks ? copy->disk_count : 0;
	for (uint32_t i = 0; i < copy->vif_count; i++) {
		ok &= own_text(&copy->vifs[i].ip);
		ok &= own_text(&copy->vifs[i].rate);
	}
	for (uint32_t i = 0; i < copy->disk_count; i++)
		ok &= own_text(&copy->disks[i].target);
	if (ok)
		return copy;
	config_free(copy);
	error_no_memory(error);
	return NULL;
}
