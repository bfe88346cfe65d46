// SPDX-License-Identifier: BSD-2-Clause
/*
 * A "key=value" argument. A value that starts with a quote or is a list is in
 * xl.cfg's syntax. Any other is bare: what a shell leaves, taken as it stands.
 */
#include "config/ascii.h"
#include "config/keys.h"

#define BLANKS " \t"

struct assignment {
	const struct key *key; /* NULL if chaos does not resolve it */
	size_t key_length;
	bool appends;
	const char *value;
};

static bool split(const char *text, struct assignment *assignment)
{
	assignment->key_length = syntax_key_length(text);
	assignment->key = key_find(config_keys, text, assignment->key_length);
	text += assignment->key_length;
	text += strspn(text, BLANKS);
	assignment->appends = *text == '+';
	text += assignment->appends;
	if (!assignment->key_length || *text != '=')
		return false;
	assignment->value = text + 1;
	return true;
}

/* As in "memory=64; vcpus=2", but not "extra=1 #a;b". */
static bool is_number_and_more(const char *value)
{
	char stop = value[strcspn(value, "#;\n")];

	return ascii_is_digit(*value) && (stop == ';' || stop == '\n');
}

static bool is_syntax(struct place place)
{
	cleanup(settings_free) struct settings trial = { 0 };

	return !syntax_read(&trial, place.origin, place, NULL);
}

/* Whether a ";" in a bare value is followed by what looks like another setting. */
static bool hides_setting(const char *value)
{
	struct assignment next;

	while ((value = strchr(value, ';'))) {
		value += 1 + strspn(value + 1, BLANKS);
		if (split(value, &next) && next.key)
			return true;
	}
	return false;
}

static int set_bare(struct setting *setting, const struct key *key, const char *value,
		    struct chaos_error *error)
{
	struct place place = setting->place;
	size_t length = strlen(value);

	if (!syntax_is_utf8(value))
		return error_invalid_at(error, place, "the value is not UTF-8");
	if (hides_setting(value))
		return error_invalid_at(
			error, place,
			"give each setting as its own argument, or put the value in quotes that the shell keeps");
	if (!length)
		return 0;

	/* vif=['a,b'] and vif=['a','b'] look the same once the shell has had them. */
	if (*value == '[' && key && key->items) {
		if (value[length - 1] != ']' || strchr(value, ','))
			return error_invalid_at(
				error, place,
				"the list's items have no quotes: put the whole argument in single quotes and each item in double ones");
		setting->is_list = true;
		value++;
		length -= 2;
	}
	setting->is_list |= key && key->items && !key->items->string_is_for_all;

	/* extra+=quiet means one more word. */
	if (key && key->is_cmdline && setting->appended &&
	    !setting_add_value(setting, " ", 1, place, error))
		return -1;
	return setting_add_value(setting, value, length, place, error) ? 0 : -1;
}

int override_read(struct settings *settings, const char *argument, struct chaos_error *error)
{
	const char *start = argument + strspn(argument, BLANKS), *value;
	struct place place = { argument, 0 };
	struct assignment assignment;
	struct setting *setting;

	if (strnlen(argument, SYNTAX_TEXT_MAX + 1) > SYNTAX_TEXT_MAX)
		return error_invalid_at(error, place, "larger than %d KiB", SYNTAX_TEXT_MAX / 1024);
	if (!split(start, &assignment))
		return error_invalid_at(error, place, "expected key=value");
	value = assignment.value + strspn(assignment.value, BLANKS);

	if (*value == '"' || *value == '\'' || (*value == '[' && strpbrk(value, "\"'")))
		return syntax_read(settings, argument, place, error);
	if ((*value == '[' || is_number_and_more(value)) && is_syntax(place))
		return syntax_read(settings, argument, place, error);

	setting = setting_new(start, assignment.key_length, place, error);
	if (!setting)
		return -1;
	setting->appended = assignment.appends;
	if (set_bare(setting, assignment.key, value, error)) {
		setting_free(setting);
		return -1;
	}
	return settings_add(settings, setting, error);
}
