// SPDX-License-Identifier: BSD-2-Clause
/* Reading JSON that may hold anything. */
#include "oci.h"

#define NESTING_MAX 64

/* `text` has a NUL after it. */
struct json_object *json_parse(const char *text, size_t size, const char *name)
{
	struct json_tokener *tokener = need(json_tokener_new_ex(NESTING_MAX));
	struct json_object *value;

	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
	value = json_tokener_parse_ex(tokener, text, (int)size + 1);
	if (!value || json_tokener_get_parse_end(tokener) < size)
		refuse("%.200s is not valid JSON", name);
	json_tokener_free(tokener);
	return value;
}

struct json_object *field(struct json_object *parent, const char *key, enum json_type type)
{
	struct json_object *value;

	if (parent && !json_object_is_type(parent, json_type_object))
		refuse("expected a JSON object with \"%s\"", key);
	value = json_object_object_get(parent, key);
	if (value && !json_object_is_type(value, type))
		refuse("\"%s\" has the wrong type", key);
	return value;
}

static const char *text_of(struct json_object *value, const char *key)
{
	const char *text = json_object_get_string(value) ?: "";

	if (strlen(text) != (size_t)json_object_get_string_len(value))
		refuse("\"%s\" holds a NUL", key);
	return text;
}

const char *field_text(struct json_object *parent, const char *key)
{
	return text_of(field(parent, key, json_type_string), key);
}

size_t field_count(struct json_object *parent, const char *key)
{
	struct json_object *array = field(parent, key, json_type_array);

	return array ? json_object_array_length(array) : 0;
}

struct json_object *field_item(struct json_object *parent, const char *key, size_t index)
{
	return json_object_array_get_idx(field(parent, key, json_type_array), index);
}

const char *field_word(struct json_object *parent, const char *key, size_t index)
{
	struct json_object *item = field_item(parent, key, index);

	if (!json_object_is_type(item, json_type_string))
		refuse("\"%s\" is not a list of strings", key);
	return text_of(item, key);
}
