/* SPDX-License-Identifier: BSD-2-Clause */
/* Reading text in xl.cfg's syntax into a list of settings. No key has a meaning here. */
#ifndef CONFIG_SYNTAX_H
#define CONFIG_SYNTAX_H

#include "config/config.h"

/* How much the reader takes before it refuses a text. */
#define SYNTAX_TEXT_MAX CONFIG_FILE_MAX
#define SYNTAX_SETTINGS_MAX 1024
#define SYNTAX_ITEMS_MAX 1024
#define SYNTAX_DEPTH_MAX 4

/*
 * Where something was written. With line 0, the origin is the text of an argument. What a
 * program has set counts as a file's, but has no origin.
 */
struct place {
	const char *origin;
	unsigned int line;
};

/* Each key once, in the order of first use. Start with all zeros. */
struct settings {
	struct setting *first;
	unsigned int assignments;
	struct faults *faults; /* or NULL, to stop at the first */
	bool is_strict; /* the text is chaos's own, so none of its keys may be ignored */
};

struct setting_value {
	struct setting_value *next;
	struct place place;
	struct settings options; /* of a device, as a program has set them */
	char text[]; /* UTF-8, without its quotes and escapes; a number is text too */
};

struct setting {
	struct setting *next;
	struct place place;
	/* The items of a list, or the pieces of a string: one, and one more for each "+=". */
	struct setting_value *values, *last;
	unsigned int count;
	bool is_list;
	bool nested; /* it held lists, whose items are now its own */
	bool appended; /* "+=" was used */
	bool starts_appended; /* and no "=" came before it */
	char key[];
};

/*
 * Add the settings of a text or a file: "=" replaces an earlier value and "+="
 * extends it. The origin or path must outlive the settings, which need
 * settings_free() even after a failure.
 */
int syntax_read(struct settings *settings, const char *text, struct place start,
		struct chaos_error *error);
int syntax_read_file(struct settings *settings, const char *path, struct chaos_error *error);

/* The length of the key that starts `text`, or 0. */
size_t syntax_key_length(const char *text);
bool syntax_is_utf8(const char *text);

void settings_remove(struct settings *settings, const char *key);
void settings_free(struct settings *settings);
/* Copy into empty settings, with this origin in place of the old one. */
int settings_copy(struct settings *copy, const struct settings *settings, const char *origin,
		  struct chaos_error *error);
struct setting *settings_find(const struct settings *settings, const char *key);

/* Whether it has a value. `setting` may be NULL, and an argument can take a value away. */
static inline bool setting_is_given(const struct setting *setting)
{
	return setting && (setting->is_list || setting->count);
}

/* Whether it is [], "" or without a value. */
static inline bool setting_is_empty(const struct setting *setting)
{
	return !setting->count ||
	       (!setting->is_list && setting->count == 1 && !*setting->values->text);
}

/* A string setting's pieces, joined. The caller frees it. A list is refused. */
char *setting_string(const struct setting *setting, struct chaos_error *error);

/* For building a setting. settings_add() takes it over, even when it fails. */
struct setting *setting_new(const char *key, size_t length, struct place place,
			    struct chaos_error *error);
struct setting_value *setting_add_value(struct setting *setting, const char *text, size_t length,
					struct place place, struct chaos_error *error);
void setting_free(struct setting *setting);
int settings_add(struct settings *settings, struct setting *setting, struct chaos_error *error);

/* Put "FILE:LINE: " or the argument before the error's message. */
void place_format(struct chaos_error *error, struct place place);

#define place_prefix(error, place) (place_format(error, place), error_failed())
#define error_invalid_at(error, place, ...) \
	(error_format(error, CHAOS_ERROR_INVALID, __VA_ARGS__), place_prefix(error, place))

#endif
