// SPDX-License-Identifier: BSD-2-Clause
/* Writing a config as xl.cfg text. */
#include "config/keys.h"

static void format_list(struct output *out, const struct chaos_config *config,
			const struct key *key)
{
	output_text(out, "[\n");
	for (uint32_t i = 0; i < *key_count(key, config); i++) {
		output_text(out, "\t\"");
		key->items->format(out, key_item(key, config, i));
		output_text(out, "\",\n");
	}
	output_text(out, "]");
}

static void format_key(struct output *out, const struct chaos_config *config, const struct key *key)
{
	const char *string = key_string(key, config);
	uint32_t number = key_number(key, config);

	if (!key_has_number(key, config) && (!string || !*string || key->is_quiet) &&
	    !(key->is_shown_empty && config->image))
		return;
	output_text(out, key->name);
	output_text(out, " = ");
	if (string) {
		output_escaped(out, "\"", string);
		output_text(out, "\"");
	} else if (!key->items) {
		output_number(out, "", number);
	} else if (key->items->format_list) {
		key->items->format_list(out, config, key);
	} else {
		format_list(out, config, key);
	}
	output_text(out, "\n");
}

char *config_format(const struct chaos_config *config, struct chaos_error *error)
{
	struct output out;

	if (config_check_paths(config, error))
		return NULL;
	out = output_new(false);
	for_each_key(key, config_keys)
		format_key(&out, config, key);
	if (out.text && out.length <= CONFIG_TEXT_MAX)
		return out.text;
	if (out.text)
		error_invalid(error, "the config has %zu bytes as text, and the limit is %d",
			      out.length, CONFIG_TEXT_MAX);
	else
		error_no_memory(error);
	free(out.text);
	return NULL;
}
