// SPDX-License-Identifier: BSD-2-Clause
#include "guest/container.h"

#include <sys/stat.h>

#include "format/records.h"
#include "noxs_identity.h"
#include "state/container_config.h"

static void add_words(struct output *out, const char *key, const struct config_words *words)
{
	for (uint32_t i = 0; i < words->count; i++)
		records_add(out, key, words->items[i]);
}

static void add_volume(struct output *out, const struct config_volume *volume, uint32_t index)
{
	struct stat status;

	if (*volume->source) {
		output_text(out, volume->is_named ? "disk=" : "share=");
		output_text(out, volume_device(volume, index).text);
	} else {
		output_text(out, "own=");
	}
	if (!volume->is_named && !stat(volume->source, &status) && S_ISREG(status.st_mode))
		output_text(out, "/" SHARE_FILE_NAME);
	output_text(out, volume->writable ? ":rw:" : ":ro:");
	output_bytes(out, volume->path, strlen(volume->path) + 1);
}

/* The shorter paths come first, as one volume may lie in another. */
static void add_volumes(struct output *out, const struct config_words *volumes)
{
	size_t lengths[CONFIG_VOLUMES_MAX];
	struct config_volume volume;

	for (uint32_t i = 0; i < volumes->count; i++) {
		config_split_volume(&volume, volumes->items[i]);
		lengths[i] = strlen(volume.path);
	}
	for (uint32_t added = 0; added < volumes->count; added++) {
		uint32_t next = 0;

		for (uint32_t i = 1; i < volumes->count; i++)
			next = lengths[i] < lengths[next] ? i : next;
		lengths[next] = SIZE_MAX;
		config_split_volume(&volume, volumes->items[next]);
		add_volume(out, &volume, next);
	}
}

int container_describe(struct userdata *userdata, const struct chaos_config *config,
		       bool is_awaited, struct chaos_error *error)
{
	const struct config_container *container = &config->container;
	struct output out = output_new(false);

	add_words(&out, "entrypoint", &container->entrypoint);
	add_words(&out, "cmd", &container->command);
	add_words(&out, "env", &container->env);
	records_add(&out, "user", container->user);
	records_add(&out, "workdir", container->workdir);
	add_volumes(&out, &container->volumes);
	records_add(&out, "layer", container_kept_layer(config) ? KEPT_LAYER : NULL);
	records_add_flag(&out, "terminal", container->has_terminal);
	records_add_flag(&out, "input", container->is_interactive);
	records_add_flag(&out, "awaited", is_awaited);
	records_add_flag(&out, "kept", config->on[CONFIG_ON_POWEROFF] != CONFIG_DESTROY);
	*userdata = (struct userdata){ out.text, out.length };
	return records_check(&out, NOXS_USERDATA_MAX, error);
}
