/* SPDX-License-Identifier: BSD-2-Clause */
/* Messages and JSON. Each function that returns an int returns the exit status. */
#ifndef CHAOS_OUTPUT_H
#define CHAOS_OUTPUT_H

#include <json-c/json.h>

#include "chaos.h"

int fail(const struct chaos_error *error);
/* One line about a mistake in the arguments. It may quote them. */
__attribute__((format(printf, 1, 2))) int fail_usage(const char *format, ...);

/* Print the value and free it. NULL stands for a failure to make it. */
int print_json(struct json_object *value);

/* These exit if memory runs out. A NULL string becomes null. */
struct json_object *new_object(void);
struct json_object *new_array(void);
void put_string(struct json_object *object, const char *key, const char *value);
void put_number(struct json_object *object, const char *key, uint64_t value);
void append(struct json_object *array, struct json_object *value);

struct json_object *guest_json(const struct chaos_guest *guest);

#endif
