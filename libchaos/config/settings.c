// SPDX-License-Identifier: BSD-2-Clause
/* The list of settings, and what "=" and "+=" do to it. */
#include <string.h>

#include "config/syntax.h"

#define QUOTED_ARGUMENT_MAX 80

void place_format(struct chaos_error *error, struct place place)
{
	if (!place.origin)
		return;
	if (place.line)
		error_format_prefix(error, "%.400s:%u", place.origin, place.line);
	else
		error_format_prefix(error, "argument '%.*s%s'", QUOTED_ARGUMENT_MAX, place.origin,
				    strlen(place.origin) > QUOTED_ARGUMENT_MAX ? "..." : "");
}

struct setting *setting_new(const char *key, size_t length, struct place place,
			    struct chaos_error *error)
{
	struct setting *setting = allocate(sizeof(*setting) + length + 1, error);

	if (!setting)
		return NULL;
	setting->place = place;
	memcpy(setting->key, key, length);
	return setting;
}

static void append_values(struct setting *setting, struct setting_value *first,
			  struct setting_value *last, unsigned int count)
{
	if (!count)
		return;
	if (setting->last)
		setting->last->next = first;
	else
		setting->values = first;
	setting->last = last;
	setting->count += count;
}

struct setting_value *setting_add_value(struct setting *setting, const char *text, size_t length,
					struct place place, struct chaos_error *error)
{
	struct setting_value *value = allocate(sizeof(*value) + length + 1, error);

	if (!value)
		return NULL;
	value->place = place;
	memcpy(value->text, text, length);
	append_values(setting, value, value, 1);
	return value;
}

void setting_free(struct setting *setting)
{
	while (setting->values) {
		struct setting_value *value = setting->values;

		setting->values = value->next;
		settings_free(&value->options);
		free(value);
	}
	free(setting);
}

/* Move the values of `later` to the end of `earlier`. */
static int extend(struct setting *earlier, struct setting *later, struct chaos_error *error)
{
	if (later->is_list && !earlier->is_list && earlier->count)
		return error_invalid_at(error, later->place,
					"cannot add a list to %.64s, which is a string so far",
					later->key);
	append_values(earlier, later->values, later->last, later->count);
	later->values = NULL;
	earlier->place = later->place;
	earlier->is_list |= later->is_list;
	earlier->nested |= later->nested;
	earlier->appended = true;
	return 0;
}

int settings_add(struct settings *settings, struct setting *setting, struct chaos_error *error)
{
	struct setting **link = &settings->first, *spare = setting;
	int result = 0;

	while (*link && strcmp((*link)->key, setting->key) != 0)
		link = &(*link)->next;

	if (++settings->assignments > SYNTAX_SETTINGS_MAX) {
		result = error_invalid_at(error, setting->place, "more than %d settings",
					  SYNTAX_SETTINGS_MAX);
	} else if (*link && setting->appended) {
		result = extend(*link, setting, error);
	} else {
		spare = *link;
		setting->starts_appended = setting->appended;
		setting->next = spare ? spare->next : NULL;
		*link = setting;
	}
	if (spare)
		setting_free(spare);
	return result;
}

void settings_remove(struct settings *settings, const char *key)
{
	for (struct setting **link = &settings->first, *setting; (setting = *link);
	     link = &setting->next) {
		if (!strcmp(setting->key, key)) {
			*link = setting->next;
			setting_free(setting);
			return;
		}
	}
}

void settings_free(struct settings *settings)
{
	while (settings->first) {
		struct setting *setting = settings->first;

		settings->first = setting->next;
		setting_free(setting);
	}
}

static struct place moved(struct place place, const char *origin)
{
	return (struct place){ place.origin ? origin : NULL, place.line };
}

int settings_copy(struct settings *copy, const struct settings *settings, const char *origin,
		  struct chaos_error *error)
{
	struct setting **link = &copy->first;

	for (const struct setting *old = settings->first; old; old = old->next) {
		struct setting *setting =
			setting_new(old->key, strlen(old->key), old->place, error);

		if (!setting)
			return -1;
		*setting = *old;
		setting->place = moved(old->place, origin);
		setting->next = NULL;
		setting->values = setting->last = NULL;
		setting->count = 0;
		*link = setting;
		link = &setting->next;
		for (const struct setting_value *value = old->values; value; value = value->next)
			if (!setting_add_value(setting, value->text, strlen(value->text),
					       moved(value->place, origin), error) ||
			    settings_copy(&setting->last->options, &value->options, origin, error))
				return -1;
	}
	return 0;
}

struct setting *settings_find(const struct settings *settings, const char *key)
{
	struct setting *setting = settings->first;

	while (setting && strcmp(setting->key, key) != 0)
		setting = setting->next;
	return setting;
}

char *setting_string(const struct setting *setting, struct chaos_error *error)
{
	const struct setting_value *value;
	char *text, *end;
	size_t size = 1;

	if (setting->is_list) {
		error_invalid_at(error, setting->place, "%.64s takes one value, not a list",
				 setting->key);
		return NULL;
	}
	for (value = setting->values; value; value = value->next)
		size += strlen(value->text);
	text = allocate(size, error);
	for (end = text, value = setting->values; text && value; value = value->next)
		end = stpcpy(end, value->text);
	return text;
}
