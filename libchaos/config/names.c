// SPDX-License-Identifier: BSD-2-Clause
/* How a config spells its choices, and what a guest may be called. */
#include <string.h>

#include "base/text.h"
#include "config/resolve.h"

const char *const config_type_names[] = {
	[CONFIG_PV] = "pv",
	[CONFIG_PVH] = "pvh",
	NULL,
};

const char *const config_store_names[] = {
	[CONFIG_STORE_AUTO] = "auto",
	[CONFIG_STORE_NOXS] = "noxs",
	[CONFIG_STORE_XENSTORE] = "xenstore",
	NULL,
};

const char *const config_script_names[] = {
	[CONFIG_VIF_BRIDGE] = "vif-bridge",
	[CONFIG_VIF_ROUTE] = "vif-route",
	[CONFIG_VIF_OPENVSWITCH] = "vif-openvswitch",
	NULL,
};

const char *const config_action_names[] = {
	[CONFIG_DESTROY] = "destroy",
	[CONFIG_PRESERVE] = "preserve",
	[CONFIG_RESTART] = "restart",
	[CONFIG_RENAME_RESTART] = "rename-restart",
	[CONFIG_COREDUMP_DESTROY] = "coredump-destroy",
	[CONFIG_COREDUMP_RESTART] = "coredump-restart",
	NULL,
};

const char *config_event_key(enum config_event event)
{
	static const char *const keys[CONFIG_EVENTS] = {
		[CONFIG_ON_POWEROFF] = "on_poweroff",
		[CONFIG_ON_REBOOT] = "on_reboot",
		[CONFIG_ON_CRASH] = "on_crash",
		[CONFIG_ON_WATCHDOG] = "on_watchdog",
	};

	return keys[event];
}

const char *config_action_name(enum config_action action)
{
	return config_action_names[action];
}

int config_check_name(const char *name, struct chaos_error *error)
{
	size_t length = strlen(name);

	if (!length)
		return error_invalid(error, "the name is empty");
	if (length > CONFIG_NAME_MAX)
		return error_invalid(error, "the name has %zu bytes, and the limit is %d", length,
				     CONFIG_NAME_MAX);
	if (!text_is_printable(name))
		return error_invalid(error, "name \"%s\" must be printable UTF-8", name);
	if (strchr(name, '/'))
		return error_invalid(error, "name \"%s\" must not contain \"/\"", name);
	if (words_contain(". .. Domain-0", name))
		return error_invalid(error, "name \"%s\" is reserved", name);
	if (strspn(name, "0123456789") == length)
		return error_invalid(error, "name \"%s\" would be taken for an id: add a letter",
				     name);
	return 0;
}

int config_check_baked(const char *name, struct chaos_error *error)
{
	size_t length = strlen(name);

	if (!length || length > CONFIG_BAKED_MAX)
		return error_invalid(error, "a baked image's name has 1 to %d bytes, not %zu",
				     CONFIG_BAKED_MAX, length);
	if (!text_is_printable(name) || strchr(name, '/') || *name == '.')
		return error_invalid(
			error,
			"baked image name \"%s\" must be printable UTF-8, with no \"/\" and no \".\" at its start",
			name);
	return 0;
}
