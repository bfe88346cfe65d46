// SPDX-License-Identifier: BSD-2-Clause
#include "base/prefix.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>

bool prefix_parse_part(struct prefix *prefix, const char *text, size_t length)
{
	char copy[INET6_ADDRSTRLEN + sizeof("/128")], *bits = copy;

	if (length >= sizeof(copy))
		return false;
	*(char *)mempcpy(copy, text, length) = '\0';
	strsep(&bits, "/");
	*prefix = (struct prefix){ .family = strchr(copy, ':') ? AF_INET6 : AF_INET };
	prefix->bits = prefix_host_bits(prefix->family);
	if (bits) {
		unsigned long number = strtoul(bits, NULL, 10);

		if (!*bits || bits[strspn(bits, "0123456789")] || number > prefix->bits)
			return false;
		prefix->bits = number;
	}
	return inet_pton(prefix->family, copy, prefix->bytes) == 1;
}

bool prefix_parse(struct prefix *prefix, const char *text)
{
	return prefix_parse_part(prefix, text, strlen(text));
}

bool prefix_find(struct prefix *prefix, int family, const char *words)
{
	for (size_t length; words && *words; words += length + strspn(words + length, " ")) {
		length = strcspn(words, " ");
		if (prefix_parse_part(prefix, words, length) && prefix->family == family)
			return true;
	}
	*prefix = (struct prefix){ 0 };
	return false;
}

struct short_text prefix_address(const struct prefix *prefix)
{
	struct short_text address;

	if (!inet_ntop(prefix->family, prefix->bytes, address.text, sizeof(address.text)))
		address.text[0] = '\0';
	return address;
}

struct short_text prefix_text(const struct prefix *prefix)
{
	if (!prefix->family)
		return (struct short_text){ "" };
	return short_text("%s/%u", prefix_address(prefix).text, prefix->bits);
}

bool prefix_matches(const struct prefix *a, const struct prefix *b, unsigned int bits)
{
	for (unsigned int i = 0; i < bits; i++)
		if ((a->bytes[i / 8] ^ b->bytes[i / 8]) & 0x80 >> i % 8)
			return false;
	return true;
}

bool prefix_contains(const struct prefix *outer, const struct prefix *inner)
{
	return outer->family && outer->family == inner->family && outer->bits <= inner->bits &&
	       prefix_matches(outer, inner, outer->bits);
}

bool prefix_overlaps(const struct prefix *a, const struct prefix *b)
{
	return prefix_contains(a, b) || prefix_contains(b, a);
}

struct prefix prefix_subnet(const struct prefix *prefix)
{
	struct prefix subnet = *prefix;

	for (unsigned int i = subnet.bits; i < prefix_host_bits(subnet.family); i++)
		subnet.bytes[i / 8] &= ~(0x80 >> i % 8);
	return subnet;
}

struct prefix prefix_nth(const struct prefix *subnet, uint32_t number)
{
	struct prefix address = prefix_subnet(subnet);

	for (unsigned int i = prefix_host_bits(address.family) / 8; number; number >>= 8)
		address.bytes[--i] |= number & 0xff;
	return address;
}

struct prefix prefix_host(const struct prefix *prefix)
{
	struct prefix host = *prefix;

	host.bits = prefix_host_bits(host.family);
	return host;
}

uint32_t prefix_number(const struct prefix *prefix)
{
	uint32_t address;

	memcpy(&address, prefix->bytes, sizeof(address));
	return ntohl(address) & (uint32_t)(0xffffffffULL >> prefix->bits);
}
