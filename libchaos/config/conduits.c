// SPDX-License-Identifier: BSD-2-Clause
/* The names in conduit_listen and conduit_connect. */
#include "config/keys.h"

int config_check_conduit(const char *name, struct chaos_error *error)
{
	if (*name && strlen(name) < NOXS_CONDUIT_NAME_SIZE &&
	    !name[strspn(name, NOXS_CONDUIT_NAME_CHARACTERS)])
		return 0;
	return error_invalid(
		error,
		"a conduit's name is 1 to %d letters, digits, \".\", \"_\" and \"-\", not \"%.64s\"",
		NOXS_CONDUIT_NAME_SIZE - 1, name);
}

static int parse_conduit(const struct input *in)
{
	const char *name = value_trim(in->text);

	if (config_check_conduit(name, in->error))
		return -1;
	for (uint32_t i = 0; i < *key_count(in->key, in->config); i++)
		if (!strcmp(key_item(in->key, in->config, i), name))
			return error_invalid(in->error, "conduit \"%s\" is listed twice", name);
	memcpy(in->owner, name, strlen(name) + 1);
	return 0;
}

static void format_conduits(struct output *out, const struct chaos_config *config,
			    const struct key *key)
{
	for (uint32_t i = 0; i < *key_count(key, config); i++)
		output_escaped(out, i ? "\", \"" : "[ \"", key_item(key, config, i));
	output_text(out, "\", ]");
}

const struct item_class conduit_items = {
	.size = NOXS_CONDUIT_NAME_SIZE,
	.keys = (const struct key[]){ { .type = KEY_WORD }, { 0 } },
	.parse = parse_conduit,
	.format_list = format_conduits,
};
