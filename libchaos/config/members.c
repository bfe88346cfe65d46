// SPDX-License-Identifier: BSD-2-Clause
/* Reading, parsing, copying and freeing the members that a table of keys describes. */
#include "config/keys.h"

const struct key *key_find(const struct key *table, const char *name, size_t length)
{
	for_each_key(key, table)
		if (key->name && *key->name == *name && !strncmp(key->name, name, length) &&
		    !key->name[length])
			return key;
	return NULL;
}

uint32_t key_number(const struct key *key, const void *owner)
{
	const void *member = key_member(key, owner);

	if (key->type == KEY_LIST)
		return *key_count(key, owner);
	if (key->type == KEY_OPTIONAL)
		return ((const struct config_optional *)member)->value;
	if (key->type != KEY_NUMBER && key->type != KEY_CHOICE)
		return 0;
	return key->size == sizeof(bool) ? *(const bool *)member : *(const uint32_t *)member;
}

bool key_has_number(const struct key *key, const void *owner)
{
	if (key->type == KEY_OPTIONAL)
		return ((const struct config_optional *)key_member(key, owner))->is_given;
	return key_number(key, owner);
}

void key_set_number(const struct key *key, void *owner, uint32_t number)
{
	if (key->type == KEY_OPTIONAL)
		*(struct config_optional *)key_member(key, owner) =
			(struct config_optional){ number, true };
	else if (key->size == sizeof(bool))
		*(bool *)key_member(key, owner) = number;
	else
		*(uint32_t *)key_member(key, owner) = number;
}

const char *key_string(const struct key *key, const void *owner)
{
	const char *word = key_member(key, owner);

	if (key->type == KEY_TEXT)
		return *(char **)key_member(key, owner);
	if (key->type == KEY_CHOICE)
		return key->choices[key_number(key, owner)];
	return key->type == KEY_WORD && *word ? word : NULL;
}

static int parse_path(const struct input *in)
{
	if (value_check_path(in->name, in->text, in->error))
		return -1;
	return *in->text ? value_copy(key_member(in->key, in->owner), in->text, in->error) : 0;
}

int key_parse(const struct input *in)
{
	const struct key *key = in->key;
	uint32_t number;

	if (key->parse)
		return key->parse(in);
	if (key->path)
		return parse_path(in);
	if (key->choices ?
		    value_choice(in->name, in->text, key->choices, &number, in->error) :
		    value_number(in->name, in->text, key->least, key->most, &number, in->error))
		return -1;
	key_set_number(key, in->owner, number);
	return 0;
}

void members_free(const struct key *table, void *owner)
{
	for_each_key(key, table) {
		for (uint32_t i = 0; key->items && i < *key_count(key, owner); i++)
			members_free(key->items->keys, key_item(key, owner, i));
		if (key->type == KEY_TEXT || key->type == KEY_LIST)
			free(*(void **)key_member(key, owner));
	}
}

void config_free(struct chaos_config *config)
{
	if (!config)
		return;
	members_free(config_keys, config);
	free(config->warnings);
	free(config);
}

/* Make a borrowed pointer the copy's own. After a failure it is NULL. */
static bool own(void **pointer, size_t size)
{
	void *borrowed = *pointer;

	*pointer = borrowed && size ? malloc(size) : NULL;
	if (*pointer)
		memcpy(*pointer, borrowed, size);
	return *pointer || !size;
}

/* This goes on after a failure, so that nothing stays borrowed. */
static bool members_own(const struct key *table, void *owner)
{
	bool ok = true;

	for_each_key(key, table) {
		void **member = key_member(key, owner);

		if (key->type == KEY_TEXT && *member)
			ok &= own(member, strlen(*member) + 1);
		if (key->items && !own(member, *key_count(key, owner) * key->items->size)) {
			*key_count(key, owner) = 0;
			ok = false;
		}
		for (uint32_t i = 0; key->items && i < *key_count(key, owner); i++)
			ok &= members_own(key->items->keys, key_item(key, owner, i));
	}
	return ok;
}

struct chaos_config *config_copy(const struct chaos_config *config, struct chaos_error *error)
{
	cleanup_config struct chaos_config *copy = allocate(sizeof(*copy), error);

	if (!copy)
		return NULL;
	*copy = *config;
	copy->warnings = NULL;
	copy->warning_count = 0;
	if (members_own(config_keys, copy))
		return take_pointer(copy);
	error_no_memory(error);
	return NULL;
}
