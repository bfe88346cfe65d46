// SPDX-License-Identifier: BSD-2-Clause
/*
 * The kernel's command line: cmdline, then root, then extra. As in xl, a
 * cmdline hides the file's root and extra. It never hides an argument's.
 */
#include "config/keys.h"

struct line {
	char text[CONFIG_CMDLINE_MAX + 1];
	size_t length; /* counts on past the end of the text */
	struct place place; /* of the last piece */
};

static void put(struct line *line, const char *text)
{
	size_t length = strlen(text);

	if (line->length + length < sizeof(line->text))
		memcpy(line->text + line->length, text, length + 1);
	line->length += length;
}

static int put_setting(struct line *line, const struct setting *setting, const char *prefix,
		       bool only_arguments, struct chaos_error *error)
{
	bool started = false;

	if (!setting)
		return 0;
	if (setting->is_list)
		return error_invalid_at(error, setting->place, "%s takes one string, not a list",
					setting->key);
	for (const struct setting_value *piece = setting->values; piece; piece = piece->next) {
		const char *text = piece->text;

		if (only_arguments && piece->place.line)
			continue;
		/* The blank that "+=" brought has nothing before it to set the piece off from. */
		if (!started && setting->appended && !piece->place.line)
			text += strspn(text, " ");
		if (!*text)
			continue;
		if (!started) {
			put(line, line->length ? " " : "");
			put(line, prefix);
			started = true;
		}
		put(line, text);
		line->place = piece->place;
	}
	return 0;
}

/* Whether an argument said "cmdline+=" and there was no cmdline to add to. */
static bool only_adds(const struct setting *cmdline)
{
	return cmdline && cmdline->starts_appended && cmdline->count &&
	       !cmdline->values->place.line;
}

int cmdline_resolve(struct chaos_config *config, const struct settings *settings,
		    struct chaos_error *error)
{
	const struct setting *cmdline = settings_find(settings, "cmdline");
	size_t limit = config_cmdline_max(config);
	bool last = only_adds(cmdline), hides = setting_is_given(cmdline) && !last;
	struct line line;

	line.length = 0;
	if (put_setting(&line, last ? NULL : cmdline, "", false, error) ||
	    put_setting(&line, settings_find(settings, "root"), "root=", hides, error) ||
	    put_setting(&line, settings_find(settings, "extra"), "", hides, error) ||
	    put_setting(&line, last ? cmdline : NULL, "", false, error))
		return -1;
	if (line.length > limit)
		return error_invalid_at(
			error, line.place,
			"the command line (cmdline, root and extra) has %zu bytes, and the limit for type \"%s\" is %zu",
			line.length, key_string(config_key("type"), config), limit);
	return line.length ? value_copy(&config->cmdline, line.text, error) : 0;
}
