// SPDX-License-Identifier: BSD-2-Clause
/* Which of a spec's mounts a guest can honour. */
#include <mntent.h>

#include "spec.h"

/* The last of these options that it has, or "". */
static const char *last_option(struct json_object *mount, const char *options)
{
	const char *last = "";
	struct json_object *item;

	for_each_item(item, array_at(mount, "options"))
		if (is_among(json_object_get_string(item), options))
			last = json_object_get_string(item);
	return last;
}

bool mount_is_bind(struct json_object *mount)
{
	return !strcmp(text_at(mount, "type"), "bind") || *last_option(mount, "bind rbind");
}

bool mount_is_writable(struct json_object *mount)
{
	return !is_among(last_option(mount, "ro rw rro rrw"), "ro rro");
}

static bool has_mounts_below(const char *source)
{
	cleanup_free char *top = realpath(source, NULL);
	cleanup_stdio FILE *table = fopen_path("/proc/self/mounts");
	char line[2 * PATH_MAX];
	struct mntent entry;

	while (top && table && getmntent_r(table, &entry, line, sizeof(line)))
		if (strcmp(entry.mnt_dir, top) != 0 && starts_with(entry.mnt_dir, top) &&
		    (!top[1] || entry.mnt_dir[strlen(top)] == '/'))
			return true;
	return false;
}

static int check_bind(struct json_object *mount, const char *bundle, struct chaos_error *error)
{
	const char *given = text_at(mount, "source");
	cleanup_free char *source =
		*given == '/' ? text_new("%s", given) : text_new("%s/%s", bundle, given);
	const char *propagation = last_option(mount, "shared rshared slave rslave");

	if (*propagation)
		return error_invalid(
			error,
			"chaos cannot honour the option \"%s\" of the mount at %.200s, as "
			"no mount propagates between the host and a guest",
			propagation, text_at(mount, "destination"));
	if (!*last_option(mount, "rbind") && has_mounts_below(source))
		return error_invalid(
			error, "chaos cannot share %.200s without the mounts below it (use rbind)",
			source);
	object_set(mount, (struct member)TEXT("source", source));
	return 0;
}

int spec_check_mounts(const struct spec *spec, const char *bundle, struct chaos_error *error)
{
	struct json_object *mount;

	for_each_item(mount, array_at(spec->json, "mounts")) {
		const char *type = text_at(mount, "type");

		if (mount_is_bind(mount) && check_bind(mount, bundle, error))
			return -1;
		if (!mount_is_bind(mount) &&
		    !is_among(type, "proc sysfs tmpfs devpts mqueue cgroup cgroup2"))
			return error_invalid(
				error, "chaos cannot honour a mount of type \"%.40s\" at %.200s",
				type, text_at(mount, "destination"));
	}
	return 0;
}
