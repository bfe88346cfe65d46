// SPDX-License-Identifier: BSD-2-Clause
/* The items of volumes, which are written as for Docker's -v. */
#include "config/container.h"
#include "config/keys.h"

#define FIRST_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

int config_check_volume_name(const char *name, struct chaos_error *error)
{
	if (*name && strchr(FIRST_CHARACTERS, *name) && strlen(name) <= CONFIG_VOLUME_NAME_MAX &&
	    !name[strspn(name, FIRST_CHARACTERS "._-")])
		return 0;
	return error_invalid(error,
			     "a volume's name is 1 to %d letters, digits, \".\", \"_\" and \"-\", "
			     "not \"%.64s\" (start a directory with / or ./)",
			     CONFIG_VOLUME_NAME_MAX, name);
}

static bool is_named(const char *text)
{
	return *text != '/' && *text != '.';
}

/* The source may hold colons, so this is the last that a slash follows. Or NULL. */
static const char *find_path(const char *text)
{
	const char *path = NULL;

	for (const char *at = text; (at = strstr(at, ":/")); at++)
		path = at + 1;
	return path;
}

void config_split_volume(struct config_volume *volume, const char *text)
{
	const char *path = find_path(text) ?: text;

	snprintf(volume->source, sizeof(volume->source), "%.*s",
		 path == text ? 0 : (int)(path - 1 - text), text);
	snprintf(volume->path, sizeof(volume->path), "%.*s", (int)strcspn(path, ":"), path);
	volume->is_named = is_named(text);
	volume->writable = !strchr(path, ':');
}

/* Docker's other options are for SELinux and for other systems. */
static int take_options(char *options, bool *writable, struct chaos_error *error)
{
	for (const char *option; (option = strsep(&options, ","));) {
		if (!words_contain("ro rw z Z cached delegated consistent rprivate", option))
			return error_invalid(error, "a volume is \"ro\" or \"rw\", not \"%.32s\"",
					     option);
		*writable &= strcmp(option, "ro") != 0;
	}
	return 0;
}

/* In place. It drops empty parts and ".", and returns false for "..". */
static bool tidy_path(char *path)
{
	char *to = path;

	for (const char *from = path; *from;) {
		size_t length = strcspn(++from, "/");

		if (length == 2 && !strncmp(from, "..", 2))
			return false;
		if (length > 1 || (length && *from != '.')) {
			*to++ = '/';
			to = (char *)memmove(to, from, length) + length;
		}
		from += length;
	}
	*to = '\0';
	return to > path;
}

static int check_unique(const struct input *in)
{
	const struct config_words *volumes = &in->config->container.volumes;
	struct config_volume last, earlier;

	config_split_volume(&last, volumes->items[volumes->count - 1]);
	if (last.is_named && config_check_volume_name(last.source, in->error))
		return -1;
	for (uint32_t i = 0; i + 1 < volumes->count; i++) {
		config_split_volume(&earlier, volumes->items[i]);
		if (!strcmp(earlier.path, last.path))
			return error_invalid(in->error, "two volumes are at \"%.200s\"", last.path);
		if (last.is_named && !strcmp(earlier.source, last.source))
			return error_invalid(in->error, "volume \"%.100s\" is listed twice",
					     last.source);
	}
	return 0;
}

static int parse_volume(const struct input *in)
{
	char *text = value_trim(in->text), *path = (char *)find_path(text), *options;
	bool writable = true;

	if (value_check_path("a volume", text, in->error))
		return -1;
	if (*text == '/' && !strchr(text, ':'))
		path = text;
	if (!path || path == text + 1)
		return error_invalid(
			in->error,
			"a volume is NAME:/PATH, /DIRECTORY:/PATH or /PATH, not \"%.200s\"", text);
	options = path;
	strsep(&options, ":");
	if (take_options(options, &writable, in->error))
		return -1;
	if (!tidy_path(path))
		return error_invalid(in->error, "a volume's path cannot be \"/\", or have \"..\"");
	if (asprintf(in->owner, "%s%s", text, writable ? "" : ":ro") < 0) {
		*(char **)in->owner = NULL;
		return error_no_memory(in->error);
	}
	return check_unique(in);
}

static void format_volume(struct output *out, const void *item)
{
	output_escaped(out, "", *(char *const *)item);
}

static bool is_no_path(const void *item)
{
	return is_named(*(char *const *)item);
}

const struct item_class volume_items = {
	.size = sizeof(char *),
	.keys = (const struct key[]){ { .type = KEY_TEXT,
					.path = "a volume",
					.is_no_path = is_no_path,
					.fixed = "list of volumes" },
				      { 0 } },
	.parse = parse_volume,
	.format = format_volume,
};
