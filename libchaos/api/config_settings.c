// SPDX-License-Identifier: BSD-2-Clause
/* Settings as chaos.h shows them. Their values go straight to the keys' parsers, past the lexer. */
#include <stdio.h>

#include "base/text.h"
#include "config/keys.h"

struct chaos_settings {
	struct settings list;
	char *directory; /* or NULL */
	char origin[];
};

DEFINE_CLEANUP(settings_free_at, struct chaos_settings, chaos_settings_free)
DEFINE_CLEANUP(setting_free_at, struct setting, setting_free)
#define cleanup_settings cleanup(settings_free_at)
#define cleanup_setting cleanup(setting_free_at)

static const struct place by_program = { NULL, 1 };

static struct chaos_settings *begin(const char *origin, struct chaos_error *error)
{
	struct chaos_settings *settings = allocate(sizeof(*settings) + strlen(origin) + 1, error);

	if (settings)
		memcpy(settings->origin, origin, strlen(origin) + 1);
	return settings;
}

struct chaos_settings *chaos_settings_new(struct chaos_error *error)
{
	return begin("", error);
}

struct chaos_settings *chaos_settings_load(const char *path, struct chaos_error *error)
{
	cleanup_settings struct chaos_settings *settings = begin(path, error);

	if (!settings || syntax_read_file(&settings->list, settings->origin, error))
		return NULL;
	return take_pointer(settings);
}

struct chaos_settings *chaos_settings_parse(const char *text, const char *origin,
					    struct chaos_error *error)
{
	cleanup_settings struct chaos_settings *settings = begin(origin ?: "config", error);

	if (!settings ||
	    syntax_read(&settings->list, text, (struct place){ settings->origin, 1 }, error))
		return NULL;
	return take_pointer(settings);
}

struct chaos_settings *chaos_settings_copy(const struct chaos_settings *settings,
					   struct chaos_error *error)
{
	cleanup_settings struct chaos_settings *copy = begin(settings->origin, error);

	if (!copy || settings_copy(&copy->list, &settings->list, copy->origin, error) ||
	    chaos_settings_set_directory(copy, settings->directory, error))
		return NULL;
	return take_pointer(copy);
}

void chaos_settings_free(struct chaos_settings *settings)
{
	if (!settings)
		return;
	settings_free(&settings->list);
	free(settings->directory);
	free(settings);
}

/* With a NULL value it is unset. */
static struct setting *literal(const char *key, const char *value, struct chaos_error *error)
{
	cleanup_setting struct setting *setting = setting_new(key, strlen(key), by_program, error);

	if (!setting || !value)
		return take_pointer(setting);
	if (!syntax_is_utf8(value))
		error_invalid(error, "the value of %.64s is not UTF-8", key);
	else if (setting_add_value(setting, value, strlen(value), by_program, error))
		return take_pointer(setting);
	return NULL;
}

/* The limit on assignments is for a text. A program may change its settings for ever. */
static int assign(struct settings *list, struct setting *setting, struct chaos_error *error)
{
	list->assignments = 0;
	return setting ? settings_add(list, setting, error) : -1;
}

int chaos_settings_set(struct chaos_settings *settings, const char *key, const char *value,
		       struct chaos_error *error)
{
	cleanup_setting struct setting *setting = literal(key, value, error);

	if (!setting || (!config_key(key) && xl_key_check(NULL, &settings->list, setting, error)))
		return -1;
	if (!value) {
		settings_remove(&settings->list, key);
		return 0;
	}
	if (key_has_devices(config_key(key))) {
		if (*value)
			return error_invalid(
				error, "%s lists devices: use chaos_settings_add_device()", key);
		setting_free(take_pointer(setting));
		setting = literal(key, NULL, error);
	}
	return assign(&settings->list, take_pointer(setting), error);
}

/* As "+=" with a list of this one item, which it takes over. */
static int append(struct chaos_settings *settings, struct setting *item, struct chaos_error *error)
{
	struct setting *earlier = item ? settings_find(&settings->list, item->key) : NULL;

	if (item) {
		item->is_list = true;
		item->appended = earlier && !setting_is_empty(earlier);
	}
	if (earlier && earlier->count == 1 && !config_key(item->key)->items->string_is_for_all)
		earlier->is_list = true;
	return assign(&settings->list, item, error);
}

int chaos_settings_add(struct chaos_settings *settings, const char *key, const char *item,
		       struct chaos_error *error)
{
	const struct key *row = config_key(key);

	if (!row || !row->items || key_has_devices(row))
		return error_invalid(error, "\"%.64s\" is not a list of strings", key);
	return append(settings, literal(key, item ?: "", error), error);
}

static int check_devices(const char *key, struct chaos_error *error)
{
	if (key_has_devices(config_key(key)))
		return 0;
	return error_invalid(error, "\"%.64s\" is not a list of devices", key);
}

/* The config must survive being stored as text, which drops the blanks around an option. */
static int set_option(struct setting_value *device, const char *key, const char *name,
		      const char *value, struct chaos_error *error)
{
	if (!*name || name[syntax_key_length(name)])
		return error_invalid(error, "unknown %s option \"%.64s\"", key, name);
	if (!text_is_printable(value) || *value == ' ' ||
	    (*value && strchr(value, '\0')[-1] == ' '))
		return error_invalid(
			error,
			"%s %.64s \"%.200s\" must be printable UTF-8 with no blank at its ends",
			key, name, value);
	return assign(&device->options, literal(name, value, error), error);
}

int chaos_settings_add_device(struct chaos_settings *settings, const char *key,
			      const char *const *options, struct chaos_error *error)
{
	cleanup_setting struct setting *device = literal(key, "", error);

	if (!device || check_devices(key, error))
		return -1;
	for (; options && *options; options += 2) {
		if (!options[1])
			return error_invalid(error, "%s option %.64s has no value", key, *options);
		if (set_option(device->values, key, options[0], options[1], error))
			return -1;
	}
	return append(settings, take_pointer(device), error);
}

int chaos_settings_set_option(struct chaos_settings *settings, const char *key, uint32_t index,
			      const char *name, const char *value, struct chaos_error *error)
{
	const struct setting *list = settings_find(&settings->list, key);
	struct setting_value *device = list && !setting_is_empty(list) ? list->values : NULL;

	if (check_devices(key, error))
		return -1;
	for (uint32_t i = 0; device && i < index; i++)
		device = device->next;
	if (!device)
		return error_set(error, CHAOS_ERROR_NOT_FOUND, "there is no %s at index %u", key,
				 index);
	return set_option(device, key, name, value ?: "", error);
}

int chaos_settings_set_directory(struct chaos_settings *settings, const char *directory,
				 struct chaos_error *error)
{
	char *copy = NULL;

	if (directory && *directory && value_copy(&copy, directory, error))
		return -1;
	free(settings->directory);
	settings->directory = copy;
	return 0;
}

/* "./" keeps a relative directory that starts with a blank whole in the text. */
static int prepend_directory(const char *role, char **path, void *context)
{
	const char *directory = context;
	char *joined;

	(void)role;
	if (**path == '/')
		return 0;
	if (asprintf(&joined, "%s%s%s%s", *directory == ' ' ? "./" : "", directory,
		     strchr(directory, '\0')[-1] == '/' ? "" : "/", *path) < 0)
		return -1;
	free(*path);
	*path = joined;
	return 0;
}

struct chaos_config *chaos_config_new(const struct chaos_settings *settings,
				      struct chaos_error *error)
{
	cleanup_config struct chaos_config *config = config_resolve(&settings->list, error);

	if (!config || !settings->directory)
		return take_pointer(config);
	if (config_visit_paths(config, prepend_directory, settings->directory))
		error_no_memory(error);
	else if (!config_check_paths(config, error))
		return take_pointer(config);
	return NULL;
}
