// SPDX-License-Identifier: BSD-2-Clause
/* What a restore may change in a saved guest's config. */
#include "config/keys.h"

static bool differs(const struct key *key, const void *saved, const void *owner)
{
	return key_number(key, saved) != key_number(key, owner) ||
	       strcmp(key_string(key, saved) ?: "", key_string(key, owner) ?: "") != 0;
}

/* The last change is named, as it may be the cause of others: baked takes the kernel away. */
static const char *changed_member(const struct key *table, const void *saved, const void *owner)
{
	const char *part = NULL;

	for_each_key(key, table) {
		if (key->fixed && differs(key, saved, owner)) {
			part = key->fixed;
			continue;
		}
		for (uint32_t i = 0; key->fixed && key->items && i < *key_count(key, owner); i++) {
			const void *before = key_item(key, saved, i),
				   *now = key_item(key, owner, i);

			part = changed_member(key->items->keys, before, now) ?: part;
			if (key->items->changed)
				part = key->items->changed(before, now) ?: part;
		}
	}
	return part;
}

const char *changed_part(const struct chaos_config *saved, const struct chaos_config *config)
{
	return changed_member(config_keys, saved, config);
}
