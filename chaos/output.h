/* SPDX-License-Identifier: BSD-2-Clause */
/* Messages and JSON. Each function that returns an int returns the exit status. */
#ifndef CHAOS_OUTPUT_H
#define CHAOS_OUTPUT_H

#include <json-c/json.h>
#include <stdbool.h>

#include "chaos.h"

/* Then each failure is one line of JSON on standard error. */
extern bool errors_are_json;

int fail(const struct chaos_error *error);
__attribute__((format(printf, 2, 3))) int fail_as(enum chaos_error_code code, const char *format,
						  ...);
/* One line, which may quote anything. The second is for a mistake in the arguments' form. */
__attribute__((format(printf, 1, 2))) int fail_with(const char *format, ...);
__attribute__((format(printf, 1, 2))) int fail_usage(const char *format, ...);

/* Print the value and free it. NULL stands for a failure to make it. */
int print_json(struct json_object *value);
int print_json_line(struct json_object *value);

/* These exit if memory runs out. A NULL string becomes null. */
void *need_memory(void *allocated);
struct json_object *new_object(void);
/* With the guest's name and id in it. */
struct json_object *new_object_about(const struct chaos_guest *guest);
struct json_object *new_array(void);
void put_string(struct json_object *object, const char *key, const char *value);
void put_number(struct json_object *object, const char *key, uint64_t value);
/* A negative number becomes null. */
void put_known(struct json_object *object, const char *key, int64_t value);
void put_value(struct json_object *object, const char *key, struct json_object *value);
void append(struct json_object *array, struct json_object *value);

struct json_object *guest_json(const struct chaos_guest *guest);
/* For a table. */
const char *shown_name(const struct chaos_guest *guest);

#endif
