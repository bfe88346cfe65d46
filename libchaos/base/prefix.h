/* SPDX-License-Identifier: BSD-2-Clause */
/* An IPv4 or IPv6 address with a prefix length. */
#ifndef BASE_PREFIX_H
#define BASE_PREFIX_H

#include <netinet/in.h>

#include "base/system.h"

struct prefix {
	int family; /* 0 for none */
	unsigned int bits;
	uint8_t bytes[16];
};

static inline unsigned int prefix_host_bits(int family)
{
	return family == AF_INET ? 32 : 128;
}

/* ADDRESS or ADDRESS/BITS, in the first `length` bytes. */
bool prefix_parse_part(struct prefix *prefix, const char *text, size_t length);
bool prefix_parse(struct prefix *prefix, const char *text);
/* The first of a family among words with spaces between them, which may be NULL. */
bool prefix_find(struct prefix *prefix, int family, const char *words);

/* As ADDRESS, and as ADDRESS/BITS. */
struct short_text prefix_address(const struct prefix *prefix);
struct short_text prefix_text(const struct prefix *prefix);

/* Whether the first `bits` bits are the same. */
bool prefix_matches(const struct prefix *a, const struct prefix *b, unsigned int bits);
bool prefix_contains(const struct prefix *outer, const struct prefix *inner);
bool prefix_overlaps(const struct prefix *a, const struct prefix *b);

/* With the bits after the prefix cleared. */
struct prefix prefix_subnet(const struct prefix *prefix);
/* The subnet's address with this number, with the subnet's prefix length. */
struct prefix prefix_nth(const struct prefix *subnet, uint32_t number);
/* The address alone, with the longest prefix. */
struct prefix prefix_host(const struct prefix *prefix);
/* The reverse of prefix_nth(), for IPv4. */
uint32_t prefix_number(const struct prefix *prefix);

#endif
