// SPDX-License-Identifier: BSD-2-Clause
/* Keeping what containers have written to their layers, while the host is down. */
#include <fcntl.h>
#include <sys/file.h>

#include "guests.h"

#define LAYER_FOLDER STATE_FOLDER "/containers"
#define LAYER_DISK "xvdaa"

/* NULL unless the config names a disk for its layer, or its guest has restarted. */
static const char *layer_target(const struct chaos_config *config)
{
	const char *vdev;

	for (uint32_t i = 0; (vdev = chaos_config_get_string(config, "disk.vdev", i)); i++)
		if (!strcmp(vdev, LAYER_DISK))
			return chaos_config_string(config, CHAOS_CONFIG_DISK_TARGET, i);
	return NULL;
}

static bool lacks_layer_file(const struct chaos_config *config)
{
	static const char passing[] = STATE_FOLDER "/layers/";
	const char *target = layer_target(config);

	return chaos_config_get_string(config, "image", 0) &&
	       (!target || !strncmp(target, passing, strlen(passing)));
}

struct chaos_config *load_with_layer(const char *path, struct chaos_error *error)
{
	cleanup_config struct chaos_config *config = chaos_config_load(path, NULL, error);
	const char *name = config ? chaos_config_string(config, CHAOS_CONFIG_NAME, 0) : NULL;
	struct chaos_config *longer = NULL;
	struct chaos_settings *settings;
	char file[PATH_MAX];

	if (!name || !lacks_layer_file(config))
		return take_pointer(config);
	snprintf(file, sizeof(file), LAYER_FOLDER "/%s.ext4", name);
	settings = chaos_settings_load(path, error);
	if (settings &&
	    !chaos_settings_add_device(settings, "disk",
				       (const char *[]){ "vdev", LAYER_DISK, "target", file, NULL },
				       error))
		longer = chaos_config_new(settings, error);
	chaos_settings_free(settings);
	return longer;
}

/* One that would not outlast its own reboot belongs to a program that has gone by now. */
bool layer_needs_a_save(const struct chaos_guest *guest)
{
	cleanup_config struct chaos_config *config = chaos_guest_config(guest, NULL);

	return config && lacks_layer_file(config) &&
	       strcmp(chaos_config_get_string(config, "on_reboot", 0), "destroy") != 0;
}

bool layer_outlasts_host(const struct chaos_guest *guest)
{
	cleanup_config struct chaos_config *config = chaos_guest_config(guest, NULL);

	return config && lacks_layer_file(config) &&
	       strcmp(chaos_config_get_string(config, "on_poweroff", 0), "destroy") != 0;
}

int layers_hold(struct run *run)
{
	cleanup_close int folder = open(LAYER_FOLDER, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (folder < 0 ? errno != ENOENT : TEMP_FAILURE_RETRY(flock(folder, LOCK_EX)))
		complain(run, "cannot lock " LAYER_FOLDER ": %m");
	return take_fd(&folder);
}

bool layer_make_way(struct run *run, const struct chaos_guest *guest)
{
	cleanup_config struct chaos_config *config =
		chaos_guest_id(guest) == CHAOS_NO_ID ? chaos_guest_config(guest, NULL) : NULL;
	cleanup_close int layers = -1;

	if (!config || chaos_guest_phase(guest) != CHAOS_PHASE_ENDED ||
	    !chaos_config_get_string(config, "image", 0) || lacks_layer_file(config))
		return false;
	layers = layers_hold(run);
	return layers >= 0 && !chaos_guest_destroy(guest, NULL);
}
