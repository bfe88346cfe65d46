/* SPDX-License-Identifier: MIT */
/*
 * The boundary between a back end and a front end: the control page and its
 * codec. docs/internals/noxs.md is the specification.
 *
 * Each side keeps its keys in a private struct noxs_keys and only ever copies
 * whole halves to and from the page. The codec allocates nothing, takes no
 * lock, and needs only memcpy, memmove, strcmp and strlen at link time.
 */
#ifndef NOXS_CONTROL_H
#define NOXS_CONTROL_H

#ifdef __KERNEL__
#include <linux/stddef.h>
#include <linux/types.h>
#else
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#endif

#define NOXS_BACK_TEXT 1016
#define NOXS_FRONT_TEXT 3064
#define NOXS_KEY_MAX 63

/* The sysctl device's keys. */
#define NOXS_SYSCTL_SEED "seed" /* back: 64 hex digits */
#define NOXS_SYSCTL_GENERATION "generation" /* back: 32 hex digits */
#define NOXS_SYSCTL_SHUTDOWN "shutdown" /* back: "poweroff", "reboot" or "suspend" */
#define NOXS_SYSCTL_SHUTDOWN_ID "shutdown-id" /* back: differs for each request */
#define NOXS_SYSCTL_DEVICES_ID "devices-id" /* back: differs after each hot-plug */
#define NOXS_SYSCTL_MEMORY_MAX "memory-max" /* back: KiB */
#define NOXS_SYSCTL_MEMORY_TARGET "memory-target" /* back: KiB */
#define NOXS_SYSCTL_VCPUS "vcpus" /* back: how many are to be online */
#define NOXS_SYSCTL_READY "ready" /* front: "1" */
#define NOXS_SYSCTL_AGENT "feature-agent" /* front: the version of noxs_agent.h that it speaks */
#define NOXS_SYSCTL_EXIT "exit" /* front: its command's exit status, and perhaps ",oom" */
#define NOXS_SYSCTL_CAN_SUSPEND "feature-suspend" /* front: "1" */

/* The text of a half follows its header. */
struct noxs_half {
	uint32_t sequence; /* odd while the half is changing */
	uint32_t length; /* of the text: "key\0value\0" over and over */
};

struct noxs_control_page {
	/* Written by the back end. */
	struct noxs_half back;
	char back_text[NOXS_BACK_TEXT];
	/* Written by the front end. */
	struct noxs_half front;
	char front_text[NOXS_FRONT_TEXT];
};

_Static_assert(sizeof(struct noxs_control_page) == 4096, "noxs ABI");
_Static_assert(__builtin_offsetof(struct noxs_control_page, back_text) == 8, "noxs ABI");
_Static_assert(__builtin_offsetof(struct noxs_control_page, front) == 1024, "noxs ABI");
_Static_assert(__builtin_offsetof(struct noxs_control_page, front_text) == 1032, "noxs ABI");

/* A set of keys in private memory. Start with a buffer, its capacity and zeros. */
struct noxs_keys {
	char *text;
	uint32_t capacity;
	uint32_t length;
	uint32_t sequence; /* the last one that noxs_*_write() published */
};

enum noxs_read_result {
	NOXS_READ_OK,
	NOXS_READ_BUSY, /* the writer is at work, and will notify when it is done */
	NOXS_READ_INVALID,
};

static inline bool noxs_is_key_char(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
	       c == '-' || c == '_' || c == '/' || c == '@';
}

static inline bool noxs_is_value_char(char c)
{
	return c >= ' ' && c <= '~';
}

/* The one validator. The other noxs_keys_* functions trust text that passed it. */
static inline bool noxs_text_is_valid(const char *text, uint32_t length)
{
	uint32_t at = 0;

	while (at < length) {
		uint32_t start = at;

		while (at < length && noxs_is_key_char(text[at]))
			at++;
		if (at == start || at - start > NOXS_KEY_MAX || at == length || text[at])
			return false;
		at++;
		while (at < length && noxs_is_value_char(text[at]))
			at++;
		if (at == length || text[at])
			return false;
		at++;
	}
	return true;
}

/* Step through the pairs. Start with *at at 0. */
static inline bool noxs_keys_next(const struct noxs_keys *keys, uint32_t *at, const char **key,
				  const char **value)
{
	if (*at >= keys->length)
		return false;
	*key = keys->text + *at;
	*value = *key + __builtin_strlen(*key) + 1;
	*at = (uint32_t)(*value + __builtin_strlen(*value) + 1 - keys->text);
	return true;
}

/* The key's first value, good until the set changes, or NULL. */
static inline const char *noxs_keys_get(const struct noxs_keys *keys, const char *wanted)
{
	const char *key, *value;
	uint32_t at = 0;

	while (noxs_keys_next(keys, &at, &key, &value))
		if (!__builtin_strcmp(key, wanted))
			return value;
	return NULL;
}

static inline void noxs_keys_remove(struct noxs_keys *keys, const char *key)
{
	const char *value = noxs_keys_get(keys, key);
	uint32_t start, end;

	if (!value)
		return;
	start = (uint32_t)(value - keys->text - __builtin_strlen(key) - 1);
	end = (uint32_t)(value - keys->text + __builtin_strlen(value) + 1);
	__builtin_memmove(keys->text + start, keys->text + end, keys->length - end);
	keys->length -= end - start;
}

static inline bool noxs_pair_is_valid(const char *key, const char *value)
{
	size_t length = 0;

	while (noxs_is_key_char(key[length]))
		length++;
	while (noxs_is_value_char(*value))
		value++;
	return length && length <= NOXS_KEY_MAX && !key[length] && !*value;
}

/*
 * Add or replace a key. If the pair is invalid or does not fit, change nothing
 * and return false. Neither string may point into the set.
 */
static inline bool noxs_keys_set(struct noxs_keys *keys, const char *key, const char *value)
{
	size_t key_size = __builtin_strlen(key) + 1;
	size_t value_size = __builtin_strlen(value) + 1;
	const char *old = noxs_keys_get(keys, key);
	size_t freed = old ? key_size + __builtin_strlen(old) + 1 : 0;

	if (!noxs_pair_is_valid(key, value) ||
	    key_size + value_size > keys->capacity - keys->length + freed)
		return false;
	noxs_keys_remove(keys, key);
	__builtin_memcpy(keys->text + keys->length, key, key_size);
	__builtin_memcpy(keys->text + keys->length + key_size, value, value_size);
	keys->length += (uint32_t)(key_size + value_size);
	return true;
}

/* x86 keeps loads in order and stores in order, so only the compiler needs telling. */
#define noxs_barrier() __asm__ __volatile__("" ::: "memory")

/* Nothing here reads the page: the other side can overwrite all of it. */
static inline bool noxs_half_write(volatile struct noxs_half *half, char *text, uint32_t room,
				   struct noxs_keys *keys)
{
	if (keys->length > room)
		return false;
	half->sequence = ++keys->sequence;
	noxs_barrier();
	half->length = keys->length;
	__builtin_memcpy(text, keys->text, keys->length);
	noxs_barrier();
	half->sequence = ++keys->sequence;
	return true;
}

/* Each shared byte is fetched once, and only the copy is validated. */
static inline enum noxs_read_result noxs_half_read(const volatile struct noxs_half *half,
						   const char *text, uint32_t room,
						   struct noxs_keys *copy)
{
	uint32_t sequence = half->sequence;
	uint32_t length = half->length;
	bool fits = length <= room && length <= copy->capacity;

	copy->length = 0;
	noxs_barrier();
	if (fits)
		__builtin_memcpy(copy->text, text, length);
	noxs_barrier();
	if ((sequence & 1) || half->sequence != sequence)
		return NOXS_READ_BUSY;
	if (!fits || !noxs_text_is_valid(copy->text, length))
		return NOXS_READ_INVALID;
	copy->length = length;
	return NOXS_READ_OK;
}

/* Publish one side's keys; false if they are too long. Then notify the event channel. */
static inline bool noxs_back_write(struct noxs_control_page *page, struct noxs_keys *keys)
{
	return noxs_half_write(&page->back, page->back_text, NOXS_BACK_TEXT, keys);
}

static inline bool noxs_front_write(struct noxs_control_page *page, struct noxs_keys *keys)
{
	return noxs_half_write(&page->front, page->front_text, NOXS_FRONT_TEXT, keys);
}

/* Copy one side's keys. Unless the result is NOXS_READ_OK, the copy is left empty. */
static inline enum noxs_read_result noxs_back_read(const struct noxs_control_page *page,
						   struct noxs_keys *copy)
{
	return noxs_half_read(&page->back, page->back_text, NOXS_BACK_TEXT, copy);
}

static inline enum noxs_read_result noxs_front_read(const struct noxs_control_page *page,
						    struct noxs_keys *copy)
{
	return noxs_half_read(&page->front, page->front_text, NOXS_FRONT_TEXT, copy);
}

#endif /* NOXS_CONTROL_H */
