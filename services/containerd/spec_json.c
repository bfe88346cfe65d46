// SPDX-License-Identifier: BSD-2-Clause
/* The fields of a spec, with their types checked. */
#include "spec.h"

void spec_refuse(struct reader *in, const char *format, ...)
{
	char text[sizeof(in->error->message)];

	FORMAT_ARGUMENTS(text, format);
	if (!in->has_failed)
		error_invalid(in->error, "%s", text);
	in->has_failed = true;
}

void spec_check(struct reader *in, int result, const struct chaos_error *cause)
{
	if (result)
		spec_refuse(in, "%s", cause->message);
}

static bool asks_nothing(struct json_object *value)
{
	struct json_object_iter member;
	bool is_empty = true;

	if (json_object_is_type(value, json_type_array))
		return !json_object_array_length(value);
	if (!json_object_is_type(value, json_type_object))
		return !json_object_get_boolean(value);
	json_object_object_foreachC(value, member) is_empty &= asks_nothing(member.val);
	return is_empty;
}

void spec_only(struct reader *in, struct json_object *object, const char *prefix, const char *known)
{
	struct json_object_iter member;

	if (!object)
		return;
	json_object_object_foreachC(object, member)
	{
		if (!is_among(member.key, known) && !asks_nothing(member.val))
			spec_refuse(in, "chaos cannot honour %s%.100s", prefix, member.key);
	}
}

static struct json_object *checked(struct reader *in, struct json_object *value, const char *key,
				   enum json_type type)
{
	if (value && !json_object_is_type(value, type))
		spec_refuse(in, "the spec's \"%.100s\" has the wrong type", key);
	else if (value && type == json_type_string &&
		 strlen(json_object_get_string(value)) != (size_t)json_object_get_string_len(value))
		spec_refuse(in, "the spec's \"%.100s\" holds a NUL", key);
	else
		return value;
	return NULL;
}

struct json_object *spec_field(struct reader *in, struct json_object *parent, const char *key,
			       enum json_type type)
{
	return checked(in, json_object_object_get(parent, key), key, type);
}

const char *spec_text(struct reader *in, struct json_object *parent, const char *key)
{
	return json_object_get_string(spec_field(in, parent, key, json_type_string)) ?: "";
}

int64_t spec_number(struct reader *in, struct json_object *parent, const char *key)
{
	return json_object_get_int64(spec_field(in, parent, key, json_type_int));
}

bool spec_flag(struct reader *in, struct json_object *parent, const char *key)
{
	return json_object_get_boolean(spec_field(in, parent, key, json_type_boolean));
}

size_t spec_count(struct reader *in, struct json_object *parent, const char *key)
{
	struct json_object *list = spec_field(in, parent, key, json_type_array);

	return list ? json_object_array_length(list) : 0;
}

struct json_object *spec_item(struct reader *in, struct json_object *parent, const char *key,
			      size_t index, enum json_type type)
{
	return checked(in, json_object_array_get_idx(json_object_object_get(parent, key), index),
		       key, type);
}

const char *spec_word(struct reader *in, struct json_object *parent, const char *key, size_t index)
{
	return json_object_get_string(spec_item(in, parent, key, index, json_type_string)) ?: "";
}

void spec_option(struct reader *in, const char *name, char *value)
{
	list_add(&in->command->options, text_new("%s", name));
	list_add(&in->command->options, value);
}
