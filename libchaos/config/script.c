// SPDX-License-Identifier: BSD-2-Clause
/* The name of a vif's or a disk's hotplug script. */
#include "config/resolve.h"

#define FOLDER "/etc/xen/scripts/"

int script_parse(char name[CONFIG_SCRIPT_MAX + 1], const char *key, const char *text,
		 struct chaos_error *error)
{
	const char *own = text;
	bool valid;

	if (!strncmp(text, FOLDER, strlen(FOLDER)))
		own += strlen(FOLDER) + strspn(text + strlen(FOLDER), "/");
	valid = *own && strlen(own) <= CONFIG_SCRIPT_MAX;
	for (const char *at = own; valid && *at; at++)
		valid = *at > ' ' && *at <= '~' && *at != ',';
	if (!valid)
		return error_invalid(
			error,
			"%s \"%.200s\" must be a path of up to %d ASCII characters, without blanks, commas or arguments",
			key, text, CONFIG_SCRIPT_MAX);
	memcpy(name, own, strlen(own) + 1);
	return 0;
}

struct short_text script_path(const char *name)
{
	return short_text("%s%s", *name == '/' ? "" : FOLDER, name);
}
