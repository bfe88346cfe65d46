/* SPDX-License-Identifier: BSD-2-Clause */
/* Hosts and ports, as an operator writes them. */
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

#endif
