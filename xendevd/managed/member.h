/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A vif on a managed network. Each has a file in MEMBERS_FOLDER, named after its interface's index,
 * from before it has any rule until after it has none. So the rules can be made again or removed
 * without either store.
 */
#ifndef MANAGED_MEMBER_H
#define MANAGED_MEMBER_H

#include "base/prefix.h"
#include "config/config.h"
#include "state/folders.h"

#define MEMBERS_FOLDER RUN_FOLDER "/members"

struct member {
	int index;
	char network[CONFIG_NETWORK_MAX + 1];
	uint8_t mac[6];
	struct prefix address, address6; /* with their subnets' lengths. The second may be none */
	char allow[CONFIG_ALLOW_MAX + 1];
	char ports[CONFIG_PORTS_MAX * CONFIG_PORT_SIZE]; /* with a space between them */
	bool is_reserved; /* its address is, as of when this was filled in */
};

/* Fill in all but the index, the allow and the ports from text. False if that is not valid. */
bool member_describe(struct member *member, const char *network, const char *mac, const char *ip);
/* Add the allow and the ports of a vif from its guest's record. */
int member_add_rules(struct member *member, const char *token, uint32_t devid,
		     struct chaos_error *error);

/* These return -1 and set errno. */
int member_write(const struct member *member);
int member_read(struct member *member, int index);
int member_erase(int index);

#endif
