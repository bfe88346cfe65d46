/* SPDX-License-Identifier: BSD-2-Clause */
/* The table of keys, from which a config is parsed, printed, copied, freed, compared and read. */
#ifndef CONFIG_KEYS_H
#define CONFIG_KEYS_H

#include "config/resolve.h"

/* How a key's value is kept. */
enum key_type {
	KEY_END, /* of a table */
	KEY_UNSTORED,
	KEY_TEXT, /* a `char *`, or NULL */
	KEY_WORD, /* an array of char, which may be empty */
	KEY_CHOICE, /* an enum or a bool that indexes `choices` */
	KEY_NUMBER, /* a uint32_t or a bool, which is 0 if it was not given */
	KEY_OPTIONAL, /* a struct config_optional */
	KEY_LIST, /* a pointer to items, and a uint32_t that counts them */
};

/* What a parser is given. Its caller adds the place to a message. */
struct input {
	struct chaos_config *config;
	const struct key *key;
	const char *name; /* for messages, such as "memory" or "vif mtu" */
	char *text; /* which the parser may change */
	void *owner; /* the config, or an item: a zeroed one that its list already counts */
	const struct setting *options; /* an item's literal ones, which win over its text */
	bool in_brackets;
	struct chaos_error *error;
};

/* A key of a config, or an option of an item. */
struct key {
	const char *name; /* NULL where the member is the whole item */
	enum key_type type;
	uint32_t offset, size; /* of its member */
	uint32_t count_offset; /* of a list's count */
	uint32_t least, most; /* of a number. `most` also limits a list's length */
	uint32_t initial;
	bool not_in_json;
	bool is_quiet; /* its first choice is left out of the text */
	bool needs_image; /* without which it is refused, and not in the JSON */
	bool is_shown_empty; /* beside `image`, which gives the list a default */
	bool is_cmdline; /* cmdline.c puts these together */
	int (*parse)(const struct input *in); /* a choice, a number and a path need none */
	const char *const *choices; /* which end with NULL */
	const struct item_class *items;
	const char *path; /* for a path, its role in messages, such as "the kernel" */
	bool (*is_no_path)(const void *owner); /* for a key that is not always one */
	const char *fixed; /* if a restore cannot change it, what the refusal calls it */
	const char *json; /* its name there, if that differs */
	const char *advice; /* for an option that only xl has */
};

#define MEMBER(kind, owner, member)                        \
	.type = (kind), .offset = offsetof(owner, member), \
	.size = sizeof(typeof(((owner *)0)->member))

/* The items of one kind of list. */
struct item_class {
	size_t size;
	const struct key *keys; /* an item's members */
	int (*parse)(const struct input *in);
	void (*format)(struct output *out, const void *item); /* what stands between its quotes */
	bool string_is_for_all; /* a string in the list's place is no list of one */

	/* The rest may be NULL. These two print the whole list, where it has a form of its own. */
	void (*format_list)(struct output *out, const struct chaos_config *config,
			    const struct key *key);
	void (*json_list)(struct output *out, const struct chaos_config *config);
	/* What the rows cannot say: of a restore's changes, and of paths that were replaced. */
	const char *(*changed)(const void *saved, const void *item);
	int (*check_paths)(const struct chaos_config *config, struct chaos_error *error);
};

extern const struct key config_keys[];

#define for_each_key(row, table) for (const struct key *(row) = (table); (row)->type; (row)++)

/* members.c */

const struct key *key_find(const struct key *table, const char *name, size_t length);

static inline const struct key *config_key(const char *name)
{
	return key_find(config_keys, name, strlen(name));
}

static inline void *key_member(const struct key *key, const void *owner)
{
	return (char *)owner + key->offset;
}

static inline uint32_t *key_count(const struct key *list, const struct chaos_config *config)
{
	return (uint32_t *)((char *)config + list->count_offset);
}

static inline void *key_item(const struct key *list, const struct chaos_config *config, uint32_t i)
{
	return *(char **)key_member(list, config) + i * list->items->size;
}

/* Whether it is a list whose items have options. `key` may be NULL. */
static inline bool key_has_devices(const struct key *key)
{
	return key && key->items && key->items->keys->name;
}

/* NULL for a value that is not set or is no string. */
const char *key_string(const struct key *key, const void *owner);
/* A number, the index of a choice or the length of a list, and else 0. */
uint32_t key_number(const struct key *key, const void *owner);
/* Whether that is above 0, or is a 0 that was given. */
bool key_has_number(const struct key *key, const void *owner);
void key_set_number(const struct key *key, void *owner, uint32_t number);
int key_parse(const struct input *in);
void members_free(const struct key *table, void *owner);

/* bootloader.c */

int bootloader_parse(const struct input *in);
/*
 * Beside a bootloader, kernel and ramdisk are paths in the guest's disk. They become its first
 * arguments, so that nothing takes them for the host's.
 */
int bootloader_settle(struct chaos_config *config, const struct settings *settings,
		      struct chaos_error *error);

/* reach.c */

int allow_parse(const struct input *in);

/* lists.c */

int list_resolve(struct chaos_config *config, const struct key *key, const struct setting *setting,
		 struct faults *faults, struct chaos_error *error);

#endif
