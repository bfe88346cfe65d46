/* SPDX-License-Identifier: BSD-2-Clause */
/* Domain names as they are on the wire, uncompressed. Case never counts. */
#ifndef DNSD_NAME_H
#define DNSD_NAME_H

#include "core/span.h"

#define NAME_SIZE 255
#define NAME_MAX_LABEL 63

/* With the root's zero. */
size_t name_size(const uint8_t *name);

bool name_equals(const uint8_t *left, const uint8_t *right);
uint32_t name_hash(const uint8_t *name);

/* Whether it is the ancestor itself, or lies below that. */
bool name_is_in(const uint8_t *name, const uint8_t *ancestor);

static inline const uint8_t *name_parent(const uint8_t *name)
{
	return name + 1 + name[0];
}

/* Take one character of a master file, which may be \X or \DDD. False for a bad escape. */
bool name_take_character(struct span *text, uint8_t *byte);

/* The origin may be NULL. Returns NULL, or what is wrong. */
const char *name_parse(struct span text, const uint8_t *origin, uint8_t name[NAME_SIZE]);

#endif /* DNSD_NAME_H */
