/* SPDX-License-Identifier: BSD-2-Clause */
/* The guest's IPv4 settings: ip=ADDRESS/PREFIX and gw=ADDRESS on the command line. */
#ifndef NET_ADDRESS_H
#define NET_ADDRESS_H

#include "core/span.h"

/* In host byte order. */
struct address {
	uint32_t host;
	uint32_t netmask;
	uint32_t gateway; /* 0 for none */
};

/* Take off a dotted quad that can be some host's address. */
bool address_take_host(struct span *text, uint32_t *address);

#define ADDRESS_NAME_SERVERS 2

/* dns=ADDRESS[,ADDRESS]. Returns how many there are. A bad one is fatal. */
int address_name_servers(uint32_t servers[ADDRESS_NAME_SERVERS]);

/* Settings that are missing or wrong are fatal. */
struct address address_from_cmdline(void);

#endif /* NET_ADDRESS_H */
