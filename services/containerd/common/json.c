// SPDX-License-Identifier: BSD-2-Clause
#include "json.h"

struct json_object *object_of(const struct member *members)
{
	struct json_object *object = need(json_object_new_object());

	for (; members->key; members++)
		object_set(object, *members);
	return object;
}

void object_set(struct json_object *object, struct member member)
{
	if (object)
		json_object_object_add(object, member.key, member.value);
	else
		json_object_put(member.value);
}

void object_drop(struct json_object *object, const char *key)
{
	if (object)
		json_object_object_del(object, key);
}

static struct json_object *typed(struct json_object *parent, const char *key, enum json_type type)
{
	struct json_object *value = json_object_object_get(parent, key);

	return json_object_is_type(value, type) ? value : NULL;
}

struct json_object *object_at(struct json_object *parent, const char *key)
{
	return typed(parent, key, json_type_object);
}

struct json_object *array_at(struct json_object *parent, const char *key)
{
	return typed(parent, key, json_type_array);
}

const char *text_at(struct json_object *parent, const char *key)
{
	return json_object_get_string(typed(parent, key, json_type_string)) ?: "";
}

size_t size_at(struct json_object *parent, const char *key)
{
	return json_object_get_string_len(typed(parent, key, json_type_string));
}

int64_t number_at(struct json_object *parent, const char *key)
{
	return json_object_get_int64(typed(parent, key, json_type_int));
}

bool flag_at(struct json_object *parent, const char *key)
{
	return json_object_get_boolean(typed(parent, key, json_type_boolean));
}

struct json_object *item_at(struct json_object *array, size_t index)
{
	return array ? json_object_array_get_idx(array, index) : NULL;
}

bool asks_nothing(struct json_object *value)
{
	struct json_object_iter member;
	bool is_empty = true;

	if (json_object_is_type(value, json_type_array))
		return !json_object_array_length(value);
	if (!json_object_is_type(value, json_type_object))
		return !json_object_get_boolean(value);
	for_each_member(member, value)
		is_empty &= asks_nothing(member.val);
	return is_empty;
}

const char *json_text(struct json_object *value)
{
	return need((char *)json_object_to_json_string_ext(
		value, JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE));
}
