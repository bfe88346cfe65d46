// SPDX-License-Identifier: BSD-2-Clause
/* Writing a config as JSON. What was not given is null. */
#include "config/keys.h"

/* An object's members come in this order, and within each group in their table's. */
enum group {
	STRINGS,
	NUMBERS,
	LISTS,
	LISTS_OF_STRINGS,
	GROUPS
};

static enum group group_of(const struct key *key)
{
	if (key->items)
		return key->items->keys->type && !key_has_devices(key) ? LISTS_OF_STRINGS : LISTS;
	return key->type == KEY_NUMBER || key->type == KEY_OPTIONAL ? NUMBERS : STRINGS;
}

static void json_object(struct output *out, const struct key *table, const void *owner);

static void json_value(struct output *out, const struct key *key, const void *owner)
{
	const char *string = key_string(key, owner);

	output_next(out, key->items ? "[" : "");
	if (key->items) {
		for (uint32_t i = 0; i < *key_count(key, owner); i++)
			if (key_has_devices(key))
				json_object(out, key->items->keys, key_item(key, owner, i));
			else
				json_value(out, key->items->keys, key_item(key, owner, i));
		output_text(out, "]");
	} else if (string && *string) {
		output_escaped(out, "\"", string);
		output_text(out, "\"");
	} else if (key_has_number(key, owner)) {
		output_number(out, "", key_number(key, owner));
	} else {
		output_text(out, "null");
	}
}

static void json_member(struct output *out, const struct key *key, const void *owner)
{
	if (key->items && key->items->json_list) {
		key->items->json_list(out, owner);
	} else if (key->type != KEY_UNSTORED && !key->not_in_json &&
		   (!key->needs_image || ((const struct chaos_config *)owner)->image)) {
		output_next(out, "\"");
		output_text(out, key->json ?: key->name);
		output_text(out, "\":");
		json_value(out, key, owner);
	}
}

static void json_object(struct output *out, const struct key *table, const void *owner)
{
	output_next(out, "{");
	for (enum group group = 0; group < GROUPS; group++)
		for_each_key(key, table)
			if (group_of(key) == group)
				json_member(out, key, owner);
	output_text(out, "}");
}

char *config_to_json(const struct chaos_config *config, struct chaos_error *error)
{
	struct output out = output_new(true);

	json_object(&out, config_keys, config);
	if (!out.text)
		error_no_memory(error);
	return out.text;
}
