// SPDX-License-Identifier: BSD-2-Clause
#include "config/stated.h"

#include <string.h>

#include "noxs_identity.h"

#define SPACES " \t\n"

const char *stated_word(const char *cmdline, const char *key)
{
	const char *found = NULL;
	bool is_quoted = false;

	for (const char *at = cmdline; at && *at; at++) {
		if (*at == *key && !is_quoted && (at == cmdline || strchr(SPACES, at[-1])) &&
		    !strncmp(at, key, strlen(key)))
			found = at + strlen(key);
		is_quoted ^= *at == '"';
	}
	return found;
}

/* Linux's own ip= has another form, and never a slash after the address. */
bool stated_parse(struct prefix *address, const char *word)
{
	size_t length = word ? strcspn(word, SPACES) : 0;

	return length && memchr(word, '/', length) && prefix_parse_part(address, word, length);
}

static bool is_a_hosts(const struct prefix *address)
{
	struct prefix subnet = prefix_subnet(address);
	unsigned int bits = prefix_host_bits(address->family);

	if (prefix_matches(address, &(struct prefix){ 0 }, bits))
		return false;
	return address->bits >= bits - 1 || !prefix_matches(address, &subnet, bits);
}

bool stated_has(const struct stated *stated, const struct prefix *host)
{
	for (size_t i = 0; i < stated->count; i++)
		if (!memcmp(&stated->each[i], host, sizeof(*host)))
			return true;
	return false;
}

static void add_words(struct stated *stated, const char *words)
{
	for (size_t length; words && *words; words += length + strspn(words + length, " ")) {
		struct prefix address, host;

		length = strcspn(words, " ");
		if (!prefix_parse_part(&address, words, length))
			continue;
		host = prefix_host(&address);
		if (!is_a_hosts(&address))
			stated->is_complete = false;
		else if (!stated_has(stated, &host))
			stated->each[stated->count++] = host;
	}
}

static bool take_word(struct stated *stated, const char *cmdline, const char *key, int family)
{
	struct prefix address;
	size_t at = 0;

	if (!stated_parse(&address, stated_word(cmdline, key)) || address.family != family ||
	    !is_a_hosts(&address))
		return false;
	address = prefix_host(&address);
	if (stated_has(stated, &address))
		return true;
	while (at < stated->count && stated->each[at].family != family)
		at++;
	stated->each[at] = address;
	stated->count += at == stated->count;
	return true;
}

void stated_addresses(struct stated *stated, const struct chaos_config *config,
		      const struct config_vif *vif)
{
	const char *cmdline = config->cmdline ?: "";

	stated->count = 0;
	stated->is_complete = vif->ip;
	/* A guest is baked beside the one whose config it has. */
	if (!vif->network[0] && !strncmp(cmdline, NOXS_BAKE_WORD " ", sizeof(NOXS_BAKE_WORD)))
		return;
	add_words(stated, vif->ip);
	/* On a managed network, the vif's come last on the command line. */
	if (vif->devid || vif->network[0])
		cmdline = "";
	stated->is_complete &= take_word(stated, cmdline, "ip=", AF_INET);
	take_word(stated, cmdline, "ip6=", AF_INET6);
}
