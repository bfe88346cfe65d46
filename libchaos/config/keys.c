// SPDX-License-Identifier: BSD-2-Clause
/* The keys that chaos resolves. To add one, give it a row here and a line in format.c. */
#include <stdlib.h>
#include <string.h>

#include "config/ascii.h"
#include "config/resolve.h"
#include "noxs_ioctl.h"

#define FIELD(name) offsetof(struct chaos_config, name)

/* What a setter is given. */
struct input {
	struct chaos_config *config;
	const char *key;
	const char *text;
	void *field;
	struct chaos_error *error;
};

struct key {
	const char *name;
	enum key_kind kind;
	/* A key has a setter and a field, or a resolver, or is left to cmdline.c. */
	int (*set)(const struct input *input);
	size_t field;
	int (*resolve)(struct chaos_config *config, const struct setting *setting,
		       struct chaos_error *error);
};

static int set_name(const struct input *in)
{
	if (config_check_name(in->text, in->error))
		return -1;
	return value_copy(in->field, in->text, in->error);
}

static int set_baked(const struct input *in)
{
	if (!*in->text)
		return 0;
	if (config_check_baked(in->text, in->error))
		return -1;
	return value_copy(in->field, in->text, in->error);
}

static int set_uuid(const struct input *in)
{
	static const char nil[] = "00000000-0000-0000-0000-000000000000";
	char *uuid = in->field;
	bool valid = strlen(in->text) == strlen(nil);

	for (size_t i = 0; valid && nil[i]; i++) {
		uuid[i] = ascii_lower(in->text[i]);
		valid = nil[i] == '-' ? uuid[i] == '-' : ascii_digit(uuid[i]) < 16;
	}
	if (!valid)
		return error_invalid(in->error,
				     "uuid \"%.64s\" must be hex digits grouped 8-4-4-4-12",
				     in->text);
	if (!strcmp(uuid, nil))
		return error_invalid(in->error, "uuid is all zeros: leave it out to get a new one");
	return 0;
}

static int choose_type(const struct input *in, const char *const *names)
{
	if (!strcmp(in->text, "hvm"))
		return error_unsupported(
			in->error,
			"%s \"hvm\" is not supported: use type = \"pvh\" and a kernel, or run this guest with xl",
			in->key);
	return value_choice(in->key, in->text, names, in->error);
}

static int set_type(const struct input *in)
{
	int type = choose_type(in, config_type_names);

	if (type < 0)
		return -1;
	in->config->type = type;
	return 0;
}

/* The old way to ask for PV, which is the default. */
static int set_builder(const struct input *in)
{
	static const char *const names[] = { "generic", NULL };

	return choose_type(in, names);
}

static int set_store(const struct input *in)
{
	int store = value_choice(in->key, in->text, config_store_names, in->error);

	if (store < 0)
		return -1;
	in->config->store = store;
	return 0;
}

static int set_action(const struct input *in)
{
	int action = value_choice(in->key, in->text, config_action_names, in->error);

	if (action < 0)
		return -1;
	*(enum config_action *)in->field = action;
	return 0;
}

static int set_path(const struct input *in)
{
	if (value_check_path(in->key, in->text, in->error))
		return -1;
	return *in->text ? value_copy(in->field, in->text, in->error) : 0;
}

static int set_mib(const struct input *in)
{
	return value_mib(in->key, in->text, in->field, in->error);
}

static int set_vcpus(const struct input *in)
{
	return value_number(in->key, in->text, 1, CONFIG_VCPUS_MAX, in->field, in->error);
}

typedef int add_function(struct chaos_config *config, char *text, struct chaos_error *error);

/* A zeroed array with room for the setting's items. */
static void *new_array(const struct setting *setting, size_t size, unsigned int most,
		       struct chaos_error *error)
{
	unsigned int count = setting->is_list ? setting->count : 1;
	void *array;

	if (count > most) {
		error_invalid_at(error, setting->place, "%s has %u items, and the limit is %u",
				 setting->key, count, most);
		return NULL;
	}
	array = calloc(count, size);
	if (!array)
		error_no_memory(error);
	return array;
}

/* This frees `text`. */
static int add_item(struct chaos_config *config, char *text, struct place place, add_function *add,
		    struct chaos_error *error)
{
	int result = add(config, text, error);

	free(text);
	return result ? place_prefix(error, place) : 0;
}

static int add_items(struct chaos_config *config, const struct setting *setting, add_function *add,
		     struct chaos_error *error)
{
	char *text;

	if (!setting->is_list) {
		text = setting_string(setting, error);
		return text ? add_item(config, text, setting->place, add, error) : -1;
	}
	for (const struct setting_value *item = setting->values; item; item = item->next)
		if (value_copy(&text, item->text, error) ||
		    add_item(config, text, item->place, add, error))
			return -1;
	return 0;
}

static int resolve_vifs(struct chaos_config *config, const struct setting *setting,
			struct chaos_error *error)
{
	config->vifs = new_array(setting, sizeof(*config->vifs), CONFIG_VIFS_MAX, error);
	return config->vifs ? add_items(config, setting, vif_add, error) : -1;
}

static int resolve_disks(struct chaos_config *config, const struct setting *setting,
			 struct chaos_error *error)
{
	config->disks = new_array(setting, sizeof(*config->disks), CONFIG_DISKS_MAX, error);
	return config->disks ? add_items(config, setting, disk_add, error) : -1;
}

static int resolve_cpus(struct chaos_config *config, const struct setting *setting,
			struct chaos_error *error)
{
	config->cpus_shared = !setting->is_list;
	config->cpus = new_array(setting, sizeof(*config->cpus), CONFIG_VCPUS_MAX, error);
	return config->cpus ? add_items(config, setting, cpus_add, error) : -1;
}

static int resolve_listens(struct chaos_config *config, const struct setting *setting,
			   struct chaos_error *error)
{
	config->listens.names =
		new_array(setting, NOXS_CONDUIT_NAME_SIZE, NOXS_CONDUIT_LISTEN_MAX, error);
	return config->listens.names ? add_items(config, setting, listen_add, error) : -1;
}

static int resolve_connects(struct chaos_config *config, const struct setting *setting,
			    struct chaos_error *error)
{
	config->connects.names =
		new_array(setting, NOXS_CONDUIT_NAME_SIZE, NOXS_CONDUIT_CONNECT_MAX, error);
	return config->connects.names ? add_items(config, setting, connect_add, error) : -1;
}

static const struct key keys[] = {
	{ "name", KEY_TEXT, set_name, FIELD(name), NULL },
	{ "uuid", KEY_WORD, set_uuid, FIELD(uuid), NULL },
	{ "type", KEY_WORD, set_type, 0, NULL },
	{ "builder", KEY_WORD, set_builder, 0, NULL },
	{ "store", KEY_WORD, set_store, 0, NULL },
	{ "kernel", KEY_TEXT, set_path, FIELD(kernel), NULL },
	{ "ramdisk", KEY_TEXT, set_path, FIELD(ramdisk), NULL },
	{ "baked", KEY_TEXT, set_baked, FIELD(baked), NULL },
	{ "userdata", KEY_TEXT, set_path, FIELD(userdata), NULL },
	{ "cmdline", KEY_CMDLINE, NULL, 0, NULL },
	{ "root", KEY_CMDLINE, NULL, 0, NULL },
	{ "extra", KEY_CMDLINE, NULL, 0, NULL },
	{ "memory", KEY_WORD, set_mib, FIELD(memory_mib), NULL },
	{ "maxmem", KEY_WORD, set_mib, FIELD(maxmem_mib), NULL },
	{ "vcpus", KEY_WORD, set_vcpus, FIELD(vcpus), NULL },
	{ "maxvcpus", KEY_WORD, set_vcpus, FIELD(maxvcpus), NULL },
	{ "cpus", KEY_CPUS, NULL, 0, resolve_cpus },
	{ "on_poweroff", KEY_WORD, set_action, FIELD(on[CONFIG_ON_POWEROFF]), NULL },
	{ "on_reboot", KEY_WORD, set_action, FIELD(on[CONFIG_ON_REBOOT]), NULL },
	{ "on_crash", KEY_WORD, set_action, FIELD(on[CONFIG_ON_CRASH]), NULL },
	{ "on_watchdog", KEY_WORD, set_action, FIELD(on[CONFIG_ON_WATCHDOG]), NULL },
	{ "vif", KEY_DEVICES, NULL, 0, resolve_vifs },
	{ "disk", KEY_DEVICES, NULL, 0, resolve_disks },
	{ "conduit_listen", KEY_DEVICES, NULL, 0, resolve_listens },
	{ "conduit_connect", KEY_DEVICES, NULL, 0, resolve_connects },
};

static const struct key *find_key(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (!strcmp(keys[i].name, name))
			return &keys[i];
	return NULL;
}

enum key_kind key_kind(const char *name)
{
	const struct key *key = find_key(name);

	return key ? key->kind : KEY_UNKNOWN;
}

static int refuse_unknown(const struct setting *setting, struct chaos_error *error)
{
	struct suggestion suggestion = { .typo = setting->key };

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		suggestion_offer(&suggestion, keys[i].name);
	if (!*suggestion.hint)
		foreign_key_suggest(&suggestion);
	return error_invalid_at(error, setting->place, "unknown key \"%.64s\"%s", setting->key,
				suggestion.hint);
}

static int resolve_single(struct chaos_config *config, const struct key *key,
			  const struct setting *setting, struct chaos_error *error)
{
	struct input input = { config, key->name, NULL, (char *)config + key->field, error };
	char *text;
	int result;

	if (key->kind == KEY_WORD && setting->appended)
		return error_invalid_at(error, setting->place, "%s takes \"=\", not \"+=\"",
					key->name);
	text = setting_string(setting, error);
	if (!text)
		return -1;
	input.text = key->kind == KEY_WORD ? value_trim(text) : text;
	result = key->set(&input);
	free(text);
	return result ? place_prefix(error, setting->place) : 0;
}

int key_resolve(struct chaos_config *config, const struct setting *setting,
		struct chaos_error *error)
{
	const struct key *key = find_key(setting->key);

	if (!key)
		return foreign_key_exists(setting->key) ? foreign_key_check(setting, error) :
							  refuse_unknown(setting, error);
	if (setting->nested)
		return error_invalid_at(error, setting->place, "%s cannot hold a list in a list",
					key->name);
	if (key->kind == KEY_DEVICES && !setting->is_list && setting->count > 1)
		return error_invalid_at(error, setting->place,
					"%s needs lists for \"+=\": write %s = [ \"...\" ]",
					key->name, key->name);
	if (key->resolve && !setting->is_list && setting->count && *setting->values->text == '[')
		return error_invalid_at(error, setting->place,
					"the list for %s is inside quotes: remove them", key->name);
	if (key->resolve)
		return setting_is_empty(setting) ? 0 : key->resolve(config, setting, error);
	if (key->set && setting_is_given(setting))
		return resolve_single(config, key, setting, error);
	return 0;
}
