/* SPDX-License-Identifier: BSD-2-Clause */
/* Reading an OCI runtime spec. Whatever is not read here is refused by its name. */
#ifndef SHIM_SPEC_H
#define SHIM_SPEC_H

#include <json-c/json.h>

#include "shim.h"

/* What to run. Zero it to start. */
struct command {
	struct vector arguments;
	struct vector options; /* for chaos_run_with() or chaos_guest_exec() */
	uint16_t rows, columns;
};

void command_free(struct command *command);

/* A container's config.json, as its command and the keys of a guest. */
int spec_read(const char *bundle, struct command *command, struct chaos_settings *settings,
	      struct chaos_error *error);
/* The JSON of one more process. */
int spec_read_exec(const void *text, size_t size, struct command *command,
		   struct chaos_error *error);

/* The rest is for the files that read a part. Reading goes on after a fault, and keeps the first.
 */
struct reader {
	const char *bundle;
	struct command *command;
	struct chaos_settings *settings;
	struct chaos_error *error;
	bool has_failed;
};

/* spec_json.c. A field that is absent, null or refused is NULL, "", 0 or empty. */
__attribute__((format(printf, 2, 3))) void spec_refuse(struct reader *in, const char *format, ...);
/* Refuse each field that asks for something and is not among `known`. */
void spec_only(struct reader *in, struct json_object *object, const char *prefix,
	       const char *known);
struct json_object *spec_field(struct reader *in, struct json_object *parent, const char *key,
			       enum json_type type);
const char *spec_text(struct reader *in, struct json_object *parent, const char *key);
int64_t spec_number(struct reader *in, struct json_object *parent, const char *key);
bool spec_flag(struct reader *in, struct json_object *parent, const char *key);
size_t spec_count(struct reader *in, struct json_object *parent, const char *key);
struct json_object *spec_item(struct reader *in, struct json_object *parent, const char *key,
			      size_t index, enum json_type type);
const char *spec_word(struct reader *in, struct json_object *parent, const char *key, size_t index);
/* It takes over the value. */
void spec_option(struct reader *in, const char *name, char *value);
/* For the result of a call that was given `cause`. */
void spec_check(struct reader *in, int result, const struct chaos_error *cause);

/* spec_process.c, spec_mounts.c and spec_resources.c */
void spec_read_process(struct reader *in, struct json_object *process);
void spec_read_mounts(struct reader *in, struct json_object *spec);
void spec_read_resources(struct reader *in, struct json_object *resources);

#endif
