/* SPDX-License-Identifier: BSD-2-Clause */
/* json-c, more briefly. A field that is absent or has another type is NULL, "", 0 or empty. */
#ifndef SHIM_JSON_H
#define SHIM_JSON_H

#include <json-c/json.h>

#include "support.h"

DEFINE_CLEANUP(put_json_at, struct json_object, json_object_put)
#define cleanup_json cleanup(put_json_at)

struct member {
	const char *key;
	struct json_object *value;
};

/* An object, which takes the values over. */
#define OBJECT(...) object_of((const struct member[]){ __VA_ARGS__, { 0 } })
#define TEXT(key, text) { key, json_object_new_string(text) }
#define BYTES(key, bytes, size) { key, json_object_new_string_len((const char *)(bytes), size) }
#define NUMBER(key, number) { key, json_object_new_int64(number) }
#define FLAG(key, flag) { key, json_object_new_boolean(flag) }
/* One more use of a value that is part of another. */
#define SHARED(key, value) { key, json_object_get(value) }

struct json_object *object_of(const struct member *members);
void object_set(struct json_object *object, struct member member);
void object_drop(struct json_object *object, const char *key);

struct json_object *object_at(struct json_object *parent, const char *key);
struct json_object *array_at(struct json_object *parent, const char *key);
const char *text_at(struct json_object *parent, const char *key);
/* That of a text, which may hold any bytes. */
size_t size_at(struct json_object *parent, const char *key);
int64_t number_at(struct json_object *parent, const char *key);
bool flag_at(struct json_object *parent, const char *key);
/* NULL past the end. */
struct json_object *item_at(struct json_object *array, size_t index);
/* Whether it holds nothing but zeros and empty things. */
bool asks_nothing(struct json_object *value);
/* It belongs to the value. */
const char *json_text(struct json_object *value);

#define for_each_item(item, array) \
	for (size_t item##_index = 0; ((item) = item_at(array, item##_index)); item##_index++)
#define for_each_member(member, object)                    \
	if (json_object_is_type(object, json_type_object)) \
	json_object_object_foreachC(object, member)

#endif
