/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Turning settings into a config: what the files of this folder share. A
 * function that is given no place leaves it to its caller to name one.
 */
#ifndef CONFIG_RESOLVE_H
#define CONFIG_RESOLVE_H

#include "config/config.h"
#include "config/syntax.h"
#include "config/words.h"

#define error_unsupported(error, ...) error_set(error, CHAOS_ERROR_UNSUPPORTED, __VA_ARGS__)

/* config.c, keys.c */

struct chaos_config *config_resolve(const struct settings *settings, struct chaos_error *error);
/* A key that is not in the table needs no config. */
int key_resolve(struct chaos_config *config, const struct setting *setting,
		struct chaos_error *error);

/* xl_keys.c: the keys of xl that chaos does not resolve */

bool xl_key_exists(const char *name);
int xl_key_check(const struct setting *setting, struct chaos_error *error);
void xl_key_suggest(struct suggestion *suggestion);

/* override.c, cmdline.c */

int override_read(struct settings *settings, const char *argument, struct chaos_error *error);
int cmdline_resolve(struct chaos_config *config, const struct settings *settings,
		    struct chaos_error *error);

/* cpus.c */

/* Fill in a zeroed set, and add to `*runs`. This changes `text`. */
int cpus_parse(struct config_cpus *cpus, char *text, uint32_t *runs, struct chaos_error *error);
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

#endif
