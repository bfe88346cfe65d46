/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Turning settings into a config: what the files of this folder share. A
 * function that is given no place leaves it to its caller to name one.
 */
#ifndef CONFIG_RESOLVE_H
#define CONFIG_RESOLVE_H

#include <string.h>

#include "config/syntax.h"

#define USE_XL "remove it, or run this guest with xl"

/* words.c */
#define WORD_MAX 40

bool words_contain(const char *words, const char *word);

/* Set `typo` and zero the rest, offer the known words, then put `hint` at a message's end. */
struct suggestion {
	const char *typo;
	unsigned int distance;
	char hint[WORD_MAX + 24]; /* empty if no word was close */
};

/* Of words that are equally close, the first to be offered wins. */
void suggestion_offer(struct suggestion *suggestion, const char *words);
/* Offer `word` if the typo is one of its other names, however unlike it that is. */
void suggestion_offer_for(struct suggestion *suggestion, const char *word, const char *names);

/* config.c, keys.c */

struct chaos_config *config_resolve(const struct settings *settings, struct chaos_error *error);
int key_resolve(struct chaos_config *config, const struct settings *settings,
		const struct setting *setting, struct chaos_error *error);

/* xl_keys.c */

/*
 * Accept a key that is not in the table, give the config a warning of it, or refuse it. Only a
 * file's settings get warnings, so the others need no config.
 */
int xl_key_check(struct chaos_config *config, const struct settings *settings,
		 const struct setting *setting, struct chaos_error *error);

/* override.c, cmdline.c */

int override_read(struct settings *settings, const char *argument, struct chaos_error *error);
int cmdline_resolve(struct chaos_config *config, const struct settings *settings,
		    struct chaos_error *error);

/* cpus.c */

/* Fill in a zeroed set, and add to `*runs`. This changes `text`. */
int cpus_parse(struct config_cpus *cpus, const char *key, char *text, uint32_t *runs,
	       struct chaos_error *error);
/* The first CPU from `from` on that is in the set, or that is not; CONFIG_CPUS_MAX if none. */
uint32_t cpus_find(const struct config_cpus *cpus, uint32_t from, bool in_set);

/* rate.c: how many bytes may pass in each interval */

int rate_parse(const char *text, uint64_t *bytes, uint32_t *interval_us, struct chaos_error *error);

/* values.c */

/* Read the digits that start `*text` and move past them. A huge number comes out as 2^32. */
bool value_digits(const char **text, unsigned int base, uint64_t *number);
int value_number(const char *key, const char *text, uint32_t least, uint32_t most, uint32_t *number,
		 struct chaos_error *error);
int value_mib(const char *key, const char *text, uint32_t *mib, struct chaos_error *error);
/* The index of `text` in `names`, which end with NULL. */
int value_choice(const char *key, const char *text, const char *const *names, uint32_t *index,
		 struct chaos_error *error);
int value_check_path(const char *key, const char *text, struct chaos_error *error);
int value_copy(char **copy, const char *text, struct chaos_error *error);
/* Cut off the blanks at both ends, in place. */
char *value_trim(char *text);

/* output.c: text that grows. Once memory has run out it is NULL, and writing does nothing. */
struct output {
	char *text;
	size_t length, size;
	bool is_json; /* which has other escapes than xl.cfg */
};

struct output output_new(bool is_json);
void output_grow(struct output *out, size_t length);

static inline void output_bytes(struct output *out, const char *bytes, size_t length)
{
	if (out->text && out->length + length >= out->size)
		output_grow(out, length);
	if (!out->text)
		return;
	*(char *)mempcpy(out->text + out->length, bytes, length) = '\0';
	out->length += length;
}

static inline void output_text(struct output *out, const char *text)
{
	output_bytes(out, text, strlen(text));
}

void output_number(struct output *out, const char *prefix, uint32_t number);
/* As "2" or "2-5". */
void output_range(struct output *out, const char *prefix, uint32_t first, uint32_t last);
/* The prefix, and the value as it must stand between double quotes. Nothing for NULL or "". */
void output_escaped(struct output *out, const char *prefix, const char *value);
/* JSON's comma, unless an object or an array has just begun, and then `text`. */
void output_next(struct output *out, const char *text);

#endif
