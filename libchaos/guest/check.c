// SPDX-License-Identifier: BSD-2-Clause
#include "guest/check.h"

#include "base/error.h"
#include "guest/reap.h"

#define unsupported(error, ...) error_set(error, CHAOS_ERROR_UNSUPPORTED, __VA_ARGS__)

static int check_vif(const struct config_vif *vif, uint32_t index, struct chaos_error *error)
{
	if (vif->script != CONFIG_VIF_BRIDGE)
		return unsupported(error,
				   "vif %u: \"script\" must be vif-bridge: chaos only "
				   "connects vifs to Linux bridges",
				   index);
	if (vif->rate)
		return unsupported(error, "vif %u: chaos cannot limit a vif's \"rate\"", index);
	return 0;
}

int check_supported(const struct chaos_config *config, struct chaos_error *error)
{
	if (config->store == CONFIG_STORE_XENSTORE)
		return unsupported(error, "chaos cannot create guests with store = \"xenstore\" "
					  "(use xl for them)");
	if (config->maxvcpus > config->vcpus)
		return unsupported(error, "\"maxvcpus\" is above \"vcpus\", and chaos cannot add "
					  "vCPUs to a running guest");
	for (uint32_t i = 0; i < config->vif_count; i++)
		if (check_vif(&config->vifs[i], i, error))
			return -1;
	for (int event = 0; event < CONFIG_EVENTS; event++) {
		enum config_action action = config->on[event];

		if (action != CONFIG_DESTROY && action != CONFIG_PRESERVE &&
		    action != CONFIG_RESTART)
			return unsupported(
				error,
				"chaos cannot do %s = \"%s\" (use destroy, preserve or restart)",
				config_event_key(event), config_action_name(action));
	}
	if (config->ramdisk && !config->kernel)
		return error_set(error, CHAOS_ERROR_INVALID,
				 "the config has a \"ramdisk\" but no \"kernel\"");
	return 0;
}

int check_complete(const struct chaos_config *config, struct chaos_error *error)
{
	if (!config->name || !config->kernel)
		return error_set(error, CHAOS_ERROR_INVALID, "the config has no \"%s\"",
				 config->name ? "kernel" : "name");
	return check_supported(config, error);
}

int check_image(const struct chaos_config *config, const struct image *image, bool needs_ready,
		struct chaos_error *error)
{
	bool has_devices = config->vif_count || config->disk_count;

	if (image->speaks_noxs || config->store == CONFIG_STORE_NOXS ||
	    (!has_devices && !needs_ready))
		return 0;
	return unsupported(error,
			   "kernel \"%.400s\" has no noxs note, so it could not %s "
			   "(if it does speak noxs, set store = \"noxs\")",
			   config->kernel, has_devices ? "find its devices" : "report ready");
}

static int check_free(struct chaos_host *host, const char *folder, const char *what,
		      const char *key, struct chaos_error *error)
{
	enum fate fate = reap_key(host, folder, key, error);

	if (fate == FATE_GONE)
		return 0;
	if (fate == FATE_FAILED)
		return -1;
	return error_set(error, CHAOS_ERROR_EXISTS, "a guest with this %s already exists", what);
}

int check_identity(struct chaos_host *host, const struct chaos_config *config,
		   struct chaos_error *error)
{
	if (check_free(host, FOLDER_NAMES, "name", config->name, error))
		return -1;
	return config->uuid[0] ? check_free(host, FOLDER_UUIDS, "UUID", config->uuid, error) : 0;
}
