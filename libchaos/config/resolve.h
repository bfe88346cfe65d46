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

/* keys.c */

enum key_kind {
	KEY_UNKNOWN, /* not a key that chaos resolves */
	KEY_WORD, /* a number or a choice, for which "+=" makes no sense */
	KEY_TEXT,
	KEY_CMDLINE, /* a part of the kernel's command line */
	KEY_DEVICES, /* a list; a string stands for a list of one */
	KEY_CPUS, /* a string, or a list with one for each vCPU */
};

enum key_kind key_kind(const char *name);
int key_resolve(struct chaos_config *config, const struct setting *setting,
		struct chaos_error *error);

/* foreign.c: the keys of xl that chaos does not resolve */

bool foreign_key_exists(const char *name);
int foreign_key_check(const struct setting *setting, struct chaos_error *error);
void foreign_key_suggest(struct suggestion *suggestion);

/* override.c, cmdline.c */

int override_read(struct settings *settings, const char *argument, struct chaos_error *error);
int cmdline_resolve(struct chaos_config *config, const struct settings *settings,
		    struct chaos_error *error);

/*
 * vif.c, disk.c, cpus.c, conduits.c: each adds one item to an array that has room, and may
 * change `text`
 */

int vif_add(struct chaos_config *config, char *text, struct chaos_error *error);
int disk_add(struct chaos_config *config, char *text, struct chaos_error *error);
int cpus_add(struct chaos_config *config, char *text, struct chaos_error *error);
int listen_add(struct chaos_config *config, char *text, struct chaos_error *error);
int connect_add(struct chaos_config *config, char *text, struct chaos_error *error);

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
int value_choice(const char *key, const char *text, const char *const *names,
		 struct chaos_error *error);
int value_check_path(const char *key, const char *text, struct chaos_error *error);
int value_copy(char **copy, const char *text, struct chaos_error *error);
/* Cut off the blanks at both ends, in place. */
char *value_trim(char *text);

/* names.c: each is indexed by its enum and ends with NULL */

extern const char *const config_type_names[];
extern const char *const config_store_names[];
extern const char *const config_script_names[];
extern const char *const config_action_names[];

#endif
