// SPDX-License-Identifier: BSD-2-Clause
/* A container's image, command and environment. No message quotes what may be a secret. */
#include "config/container.h"

#include "base/text.h"
#include "config/image_name.h"
#include "config/keys.h"

#define BLANKS " \t\n"
#define DEFAULT_MEMORY_MIB 512
#define LEAST_MEMORY_MIB 32
#define LEAST_LAYER_MIB 8
#define USER_MAX 255

int container_parse_image(const struct input *in)
{
	if (!*in->text)
		return 0;
	return config_check_image(in->text, in->error) ?:
		       value_copy(&in->config->image, in->text, in->error);
}

int container_parse_user(const struct input *in)
{
	if (strlen(in->text) > USER_MAX || !text_is_printable(in->text))
		return error_invalid(in->error, "user is USER or USER:GROUP, in at most %d bytes",
				     USER_MAX);
	return *in->text ? value_copy(&in->config->container.user, in->text, in->error) : 0;
}

int config_check_workdir(const char *path, struct chaos_error *error)
{
	if (*path != '/')
		return error_invalid(error, "workdir \"%.200s\" must be an absolute path", path);
	return value_check_path("workdir", path, error);
}

int container_parse_workdir(const struct input *in)
{
	if (!*in->text)
		return 0;
	return config_check_workdir(in->text, in->error) ?:
		       value_copy(&in->config->container.workdir, in->text, in->error);
}

/* Cut the next word out of the line, with a shell's quotes and backslashes. NULL if one is open. */
static char *next_word(char **line)
{
	char *word = *line, *to = word, *from = word, quote = 0;

	for (; *from && (quote || !strchr(BLANKS, *from)); from++) {
		if (*from == '\\' && from[1] && quote != '\'' &&
		    (!quote || strchr("\"\\", from[1])))
			*to++ = *++from;
		else if (quote ? *from == quote : *from == '"' || *from == '\'')
			quote = quote ? '\0' : *from;
		else
			*to++ = *from;
	}
	*line = from + strspn(from, BLANKS);
	*to = '\0';
	return quote ? NULL : word;
}

static int add_word(const struct input *in, const char *word)
{
	struct config_words *words = key_member(in->key, in->config);
	char **items;

	if (words->count == in->key->most)
		return error_invalid(in->error, "%s has more than the limit of %u words",
				     in->key->name, in->key->most);
	items = reallocarray(words->items, words->count + 1, sizeof(*items));
	if (!items)
		return error_no_memory(in->error);
	words->items = items;
	items[words->count] = NULL;
	return value_copy(&items[words->count++], word, in->error);
}

/* A string in the list's place is split into words, and no shell runs it. */
static int parse_argument(const struct input *in)
{
	char *line = in->text + strspn(in->text, BLANKS);

	if (in->in_brackets)
		return value_copy(in->owner, in->text, in->error);
	--*key_count(in->key, in->config);
	while (*line) {
		const char *word = next_word(&line);

		if (!word)
			return error_invalid(in->error, "%s has a quote that is not closed",
					     in->key->name);
		if (add_word(in, word))
			return -1;
	}
	return 0;
}

static void format_word(struct output *out, const void *item)
{
	output_escaped(out, "", *(char *const *)item);
}

const struct item_class argument_items = {
	.size = sizeof(char *),
	.keys = (const struct key[]){ { .type = KEY_TEXT }, { 0 } },
	.parse = parse_argument,
	.format = format_word,
	.string_is_for_all = true,
};

int config_check_variable(const char *variable, struct chaos_error *error)
{
	if (*variable == '=' || !strchr(variable, '='))
		return error_invalid(error, "each item of env must be NAME=VALUE");
	return 0;
}

static int parse_variable(const struct input *in)
{
	return config_check_variable(in->text, in->error) ?:
		       value_copy(in->owner, in->text, in->error);
}

const struct item_class variable_items = {
	.size = sizeof(char *),
	.keys = (const struct key[]){ { .type = KEY_TEXT }, { 0 } },
	.parse = parse_variable,
	.format = format_word,
};

static bool is_set(const struct key *key, const struct chaos_config *config)
{
	return key_has_number(key, config) || key_string(key, config);
}

static int refuse_without_image(const struct chaos_config *config, const struct settings *settings,
				struct chaos_error *error)
{
	for_each_key(key, config_keys)
		if (key->needs_image && is_set(key, config))
			return error_invalid_at(error, settings_find(settings, key->name)->place,
						"%s is for a container: set image, or remove it",
						key->name);
	return 0;
}

static int refuse_beside_image(const struct chaos_config *config, const struct settings *settings,
			       struct chaos_error *error)
{
	static const char keys[][12] = { "kernel", "ramdisk", "bootloader", "userdata" };
	const struct setting *type = settings_find(settings, "type");

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (is_set(config_key(keys[i]), config))
			return error_invalid_at(
				error, settings_find(settings, keys[i])->place,
				"a guest with an image has no %s: remove one of them", keys[i]);
	if (config->type != CONFIG_PVH && setting_is_given(type))
		return error_invalid_at(error, type->place,
					"a guest with an image is PVH: remove type");
	if (config->store == CONFIG_STORE_XENSTORE)
		return error_invalid_at(error, settings_find(settings, "store")->place,
					"a guest with an image needs noxs: remove store");
	return 0;
}

static int check_least(const struct settings *settings, const char *key, uint32_t mib,
		       uint32_t least, struct chaos_error *error)
{
	if (!mib || mib >= least)
		return 0;
	return error_invalid_at(error, settings_find(settings, key)->place,
				"%s must be at least %u MiB for a container", key, least);
}

/* Its layer is the only copy of what it has written, so that goes only where the config says so. */
static void settle_actions(struct chaos_config *config, const struct settings *settings)
{
	enum config_action other;

	if (!setting_is_given(settings_find(settings, "on_poweroff")))
		config->on[CONFIG_ON_POWEROFF] = CONFIG_RETAIN;
	other = config->on[CONFIG_ON_POWEROFF] == CONFIG_DESTROY ? CONFIG_DESTROY : CONFIG_RETAIN;
	if (!setting_is_given(settings_find(settings, "on_crash")))
		config->on[CONFIG_ON_CRASH] = other;
	if (!setting_is_given(settings_find(settings, "on_watchdog")))
		config->on[CONFIG_ON_WATCHDOG] = other;
}

int container_settle(struct chaos_config *config, const struct settings *settings,
		     struct chaos_error *error)
{
	if (!config->image)
		return refuse_without_image(config, settings, error);
	/* A container that has shrunk is still to be read back. */
	if (refuse_beside_image(config, settings, error) ||
	    check_least(settings, "memory", config->baked ? 0 : config->memory_mib,
			LEAST_MEMORY_MIB, error) ||
	    check_least(settings, "layer_size", config->container.layer_mib, LEAST_LAYER_MIB,
			error))
		return -1;
	settle_actions(config, settings);
	config->type = CONFIG_PVH;
	config->memory_mib = config->memory_mib ?: config->maxmem_mib ?: DEFAULT_MEMORY_MIB;
	if (settings_find(settings, "vif"))
		return 0;
	return config_add_item(config, "vif", "network=default", error);
}

void container_clear(struct chaos_config *config)
{
	for_each_key(key, config_keys) {
		if (!key->needs_image)
			continue;
		while (key->items && *key_count(key, config))
			config_remove_item(config, key->name, *key_count(key, config) - 1);
		if (key->type == KEY_TEXT || key->type == KEY_LIST)
			free(*(void **)key_member(key, config));
		memset(key_member(key, config), 0, key->size);
	}
}
