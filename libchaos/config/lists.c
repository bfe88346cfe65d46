// SPDX-License-Identifier: BSD-2-Clause
/* Adding items to a config's lists, and taking them out. */
#include "base/text.h"
#include "config/faults.h"
#include "config/keys.h"

#define SPEC_MAX (2 * CONFIG_PATH_MAX)

/* Parse a copy of `text` into a new last item. */
static int append(struct input in, const char *text)
{
	uint32_t *count = key_count(in.key, in.config), before = *count;
	void **items = key_member(in.key, in.config);
	size_t size = in.key->items->size;
	void *larger = reallocarray(*items, *count + 1, size);
	cleanup_free char *copy = NULL;

	if (!larger)
		return error_no_memory(in.error);
	*items = larger;
	if (value_copy(&copy, text, in.error))
		return -1;
	in.text = copy;
	in.owner = memset(key_item(in.key, in.config, (*count)++), 0, size);
	if (!in.key->items->parse(&in))
		return 0;
	/* Later items are compared with those before them, which must be whole. */
	if (*count > before)
		config_remove_item(in.config, in.key->name, before);
	return -1;
}

static int resolve_string(struct input in, const struct setting *setting)
{
	const char *name = in.key->name;
	cleanup_free char *text = NULL;

	if (setting->count > 1 && !in.key->items->string_is_for_all)
		return error_invalid(in.error, "%s needs lists for \"+=\": write %s = [ \"...\" ]",
				     name, name);
	if (*setting->values->text == '[')
		return error_invalid(in.error, "the list for %s is inside quotes: remove them",
				     name);
	text = setting_string(setting, in.error);
	in.options = setting->values->options.first;
	return text ? append(in, text) : -1;
}

int list_resolve(struct chaos_config *config, const struct key *key, const struct setting *setting,
		 struct faults *faults, struct chaos_error *error)
{
	struct input in = { config, key, .in_brackets = setting->is_list, .error = error };

	if (setting_is_empty(setting))
		return 0;
	if (!setting->is_list)
		return resolve_string(in, setting) ? place_prefix(error, setting->place) : 0;
	if (setting->count > key->most)
		return error_invalid_at(error, setting->place,
					"%s has %u items, and the limit is %u", key->name,
					setting->count, key->most);
	for (const struct setting_value *item = setting->values; item; item = item->next) {
		in.options = item->options.first;
		if (!append(in, item->text))
			continue;
		place_format(error, item->place);
		if (faults_note(faults, key->name, error))
			return -1;
	}
	return 0;
}

int config_add_item(struct chaos_config *config, const char *key, const char *spec,
		    struct chaos_error *error)
{
	const struct key *list = config_key(key);

	if (*key_count(list, config) == list->most)
		return error_invalid(error, "the guest has %u %s already, which is the limit",
				     list->most, list->json ?: key);
	if (strlen(spec) > SPEC_MAX || !text_is_printable(spec))
		return error_invalid(error, "a device must be printable UTF-8 of at most %d bytes",
				     SPEC_MAX);
	return append((struct input){ config, list, .in_brackets = true, .error = error }, spec);
}

void config_remove_item(struct chaos_config *config, const char *key, uint32_t index)
{
	const struct key *list = config_key(key);
	char *item = key_item(list, config, index);
	size_t size = list->items->size;

	members_free(list->items->keys, item);
	memmove(item, item + size, (--*key_count(list, config) - index) * size);
}
