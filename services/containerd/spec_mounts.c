// SPDX-License-Identifier: BSD-2-Clause
/* A spec's mounts. A bind mount becomes a shared directory, and the rest are the guest's own. */
#include <mntent.h>

#include "spec.h"

#define RESTRICTIONS "ro nosuid nodev noexec"
/* Each is what the guest does anyway, or changes only when a file's atime is written. */
#define HARMLESS "rw suid dev exec async private rprivate atime noatime relatime strictatime"

struct mount {
	const char *type, *source;
	char path[PATH_MAX];
	char restrictions[sizeof(RESTRICTIONS)], data[256];
	bool is_bind, is_recursive;
};

/* The guest has these already, with options of its own. */
static bool is_standard(const struct mount *mount)
{
	return is_among(formatted("%.20s:%.20s", mount->type, mount->path),
			"proc:/proc sysfs:/sys tmpfs:/dev devpts:/dev/pts mqueue:/dev/mqueue");
}

static void read_path(struct reader *in, struct json_object *item, char path[PATH_MAX])
{
	const char *text = spec_text(in, item, "destination");
	size_t length = strlcpy(path, text, PATH_MAX);

	if (length >= PATH_MAX)
		length = 0;
	while (length && path[length - 1] == '/')
		path[--length] = '\0';
	if (!length || *path != '/' || strchr(path, ':') || strstr(path, "//") ||
	    strstr(path, "/./") || strstr(path, "/../") || is_among(basename(path), ". ..") ||
	    strchr(" \t\n", path[length - 1]))
		spec_refuse(in,
			    "chaos cannot mount at \"%.200s\" (use a plain absolute path, "
			    "without \":\")",
			    text);
}

static bool append(char *list, size_t size, const char *word)
{
	return strlcat(list, *list ? "," : "", size) < size && strlcat(list, word, size) < size;
}

static bool take_option(struct mount *mount, const char *option)
{
	const struct short_text key = short_text("%.*s", (int)strcspn(option, "="), option);

	if (is_among(option, RESTRICTIONS))
		return strstr(mount->restrictions, option) ||
		       append(mount->restrictions, sizeof(mount->restrictions), option);
	if (is_among(option, HARMLESS))
		return true;
	if (is_among(option, "bind rbind")) {
		mount->is_bind = true;
		mount->is_recursive |= *option == 'r';
		return true;
	}
	if (!strcmp(mount->type, "devpts"))
		return is_among(key.text, "newinstance ptmxmode mode gid");
	return !strcmp(mount->type, "tmpfs") && is_among(key.text, "size mode uid gid nr_inodes") &&
	       !strpbrk(option, ":,") && append(mount->data, sizeof(mount->data), option);
}

static bool is_at_or_below(const char *path, const char *top)
{
	return starts_with(path, top) && (!path[strlen(top)] || path[strlen(top)] == '/');
}

static bool has_mounts_below(const char *source)
{
	cleanup_free char *top = realpath(source, NULL);
	cleanup_stdio FILE *table = fopen_path("/proc/self/mounts");
	char line[2 * PATH_MAX];
	struct mntent entry;

	while (top && table && getmntent_r(table, &entry, line, sizeof(line)))
		if (strcmp(entry.mnt_dir, top) != 0 &&
		    (!top[1] || is_at_or_below(entry.mnt_dir, top)))
			return true;
	return false;
}

static void add_bind(struct reader *in, const struct mount *mount)
{
	cleanup_free char *source = *mount->source == '/' ?
					    text_new("%s", mount->source) :
					    text_new("%s/%s", in->bundle, mount->source);
	cleanup_free char *volume = text_new("%s:%s:%s", source, mount->path,
					     strstr(mount->restrictions, "ro") ? "ro" : "rw");
	struct chaos_error cause;

	if (!*mount->source || strchr(" \t\n", source[strlen(source) - 1]))
		spec_refuse(in, "the source of the mount at %.200s is empty, or ends with a blank",
			    mount->path);
	if (!mount->is_recursive && has_mounts_below(source))
		spec_refuse(in, "chaos cannot share %.200s without the mounts below it (use rbind)",
			    source);
	spec_check(in, chaos_settings_add(in->settings, "volumes", volume, &cause), &cause);
}

static void add_mount(struct reader *in, const struct mount *mount)
{
	if (mount->is_bind)
		add_bind(in, mount);
	else if (!is_standard(mount) && !strcmp(mount->type, "tmpfs"))
		spec_option(in, "tmpfs", text_new("%s:%s", mount->data, mount->path));
	else if (!is_standard(mount))
		spec_refuse(in, "chaos cannot honour a mount of type \"%.40s\" at %.200s",
			    mount->type, mount->path);
	if (*mount->restrictions)
		spec_option(in, "restrict", text_new("%s:%s", mount->restrictions, mount->path));
}

/* The guest mounts the shorter paths first, and so would show what the spec's order hides. */
static bool is_covered(struct reader *in, struct json_object *spec, size_t index, const char *path)
{
	char later[PATH_MAX];

	while (++index < spec_count(in, spec, "mounts")) {
		read_path(in, spec_item(in, spec, "mounts", index, json_type_object), later);
		if (is_at_or_below(path, later))
			return true;
	}
	return false;
}

void spec_read_mounts(struct reader *in, struct json_object *spec)
{
	for (size_t i = 0; i < spec_count(in, spec, "mounts") && !in->has_failed; i++) {
		struct json_object *item = spec_item(in, spec, "mounts", i, json_type_object);
		struct mount mount = { .type = spec_text(in, item, "type"),
				       .source = spec_text(in, item, "source") };

		spec_only(in, item, "a mount's ", "destination type source options");
		read_path(in, item, mount.path);
		mount.is_bind = !strcmp(mount.type, "bind");
		for (size_t k = 0; k < spec_count(in, item, "options"); k++)
			if (!take_option(&mount, spec_word(in, item, "options", k)))
				spec_refuse(in,
					    "chaos cannot honour the option \"%.100s\" of the "
					    "mount at %.200s",
					    spec_word(in, item, "options", k), mount.path);
		if (!is_covered(in, spec, i, mount.path))
			add_mount(in, &mount);
	}
}
