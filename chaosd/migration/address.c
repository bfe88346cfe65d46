// SPDX-License-Identifier: BSD-2-Clause
#include "address.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

static bool read_decimal(const char *text, uint64_t most, uint64_t *number)
{
	return value_digits(&text, 10, number) && !*text && *number <= most;
}

int endpoint_parse(struct endpoint *endpoint, const char *text, struct chaos_error *error)
{
	const char *host = text, *rest = strchr(text, ':');
	size_t length;
	uint64_t port;

	if (*text == '[' && strchr(text, ']')) {
		host++;
		length = strcspn(host, "]");
		rest = host + length + 1;
	} else {
		length = rest && !strchr(rest + 1, ':') ? (size_t)(rest - text) : strlen(text);
		rest = text + length;
	}
	if (!length || length >= sizeof(endpoint->host) || !text_is_printable(text) ||
	    (*rest && *rest != ':'))
		return error_invalid(error, "\"%.200s\" is not HOST or HOST:PORT", text);
	if (!read_decimal(*rest ? rest + 1 : DEFAULT_PORT, UINT16_MAX, &port) || !port)
		return error_invalid(error, "the port in \"%.200s\" must be from 1 to %d", text,
				     UINT16_MAX);
	snprintf(endpoint->host, sizeof(endpoint->host), "%.*s", (int)length, host);
	snprintf(endpoint->port, sizeof(endpoint->port), "%u", (uint16_t)port);
	return 0;
}

bool network_parse(struct network *network, const char *text)
{
	size_t length = strcspn(text, "/");
	char address[INET6_ADDRSTRLEN];
	uint64_t bits;

	if (length >= sizeof(address))
		return false;
	snprintf(address, sizeof(address), "%.*s", (int)length, text);
	*network = (struct network){ .family = strchr(address, ':') ? AF_INET6 : AF_INET };
	bits = network->family == AF_INET ? 32 : 128;
	if (text[length] && !read_decimal(text + length + 1, bits, &bits))
		return false;
	network->bits = bits;
	return inet_pton(network->family, address, network->bytes) == 1;
}

bool network_contains(const struct network *outer, const struct network *inner)
{
	if (outer->family != inner->family || inner->bits < outer->bits)
		return false;
	for (unsigned int bit = 0; bit < outer->bits; bit++)
		if ((outer->bytes[bit / 8] ^ inner->bytes[bit / 8]) & (0x80 >> bit % 8))
			return false;
	return true;
}
