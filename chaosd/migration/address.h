/* SPDX-License-Identifier: BSD-2-Clause */
/* Hosts, ports and networks, as an operator writes them. */
#ifndef CHAOSD_ADDRESS_H
#define CHAOSD_ADDRESS_H

#include <stdbool.h>
#include <stdint.h>

#include "internal.h"

/* Xen's traditional port for relocation. */
#define DEFAULT_PORT "8002"

struct endpoint {
	char host[256];
	char port[6];
};

/* HOST, HOST:PORT, an IPv6 address, or [ADDRESS]:PORT. */
int endpoint_parse(struct endpoint *endpoint, const char *text, struct chaos_error *error);

struct network {
	int family;
	uint8_t bytes[16];
	unsigned int bits;
};

/* ADDRESS or ADDRESS/BITS, of IPv4 or IPv6. */
bool network_parse(struct network *network, const char *text);
bool network_contains(const struct network *outer, const struct network *inner);

#endif
