/* SPDX-License-Identifier: BSD-2-Clause */
/* The IP addresses that a config states for a vif, with its ip or on the command line. */
#ifndef CONFIG_STATED_H
#define CONFIG_STATED_H

#include "base/prefix.h"
#include "config/config.h"

/* The shortest word of a vif's ip is "::1", and the command line adds two. */
#define STATED_MAX ((CONFIG_IP_MAX + 1) / 4 + 2)

struct stated {
	size_t count;
	bool is_complete; /* both places state it, and no word stands for a subnet */
	struct prefix each[STATED_MAX];
};

/* Our guests give vif 0 the command line's address, which so replaces the first of its ip. */
void stated_addresses(struct stated *stated, const struct chaos_config *config,
		      const struct config_vif *vif);
bool stated_has(const struct stated *stated, const struct prefix *host);

/* What follows `key`, such as "ip=", in the last word that starts with it. The line may be NULL. */
const char *stated_word(const char *cmdline, const char *key);
/* The ADDRESS/PREFIX at the start of such a word, which may be NULL. */
bool stated_parse(struct prefix *address, const char *word);

#endif
