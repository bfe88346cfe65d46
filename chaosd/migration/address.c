// SPDX-License-Identifier: BSD-2-Clause
#include "address.h"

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
