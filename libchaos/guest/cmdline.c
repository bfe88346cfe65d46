// SPDX-License-Identifier: BSD-2-Clause
#include "guest/cmdline.h"

#include <string.h>

#include "state/network.h"

static struct short_text words_for(const struct config_vif *vif, const char *own)
{
	bool has_resolver = !strncmp(own, "dns=", strlen("dns=")) || strstr(own, " dns=");
	struct short_text words, gateway;
	struct prefix address, first;

	prefix_find(&address, AF_INET, vif->ip);
	first = prefix_nth(&address, NETWORK_GATEWAY);
	gateway = prefix_address(&first);
	words = short_text("ip=%s gw=%s%s%s", prefix_text(&address).text, gateway.text,
			   has_resolver ? "" : " dns=", has_resolver ? "" : gateway.text);
	if (!prefix_find(&address, AF_INET6, vif->ip))
		return words;
	/* Dom0 answers ARP for a guest's neighbours, but not NDP, so none is on its link. */
	return short_text("%s ip6=%s/128 gw6=" NETWORK_ROUTER6, words.text,
			  prefix_address(&address).text);
}

int cmdline_with_address(const struct chaos_config *config, char line[CONFIG_CMDLINE_MAX + 1],
			 struct chaos_error *error)
{
	size_t limit = config->type == CONFIG_PV ? CONFIG_CMDLINE_PV_MAX : CONFIG_CMDLINE_MAX;
	const char *own = config->cmdline ?: "";
	char *end = mempcpy(line, own, strnlen(own, CONFIG_CMDLINE_MAX));
	struct short_text words;

	*end = '\0';
	if (!config->vif_count || !config->vifs[0].network[0])
		return 0;
	words = words_for(&config->vifs[0], own);
	if (strlen(own) + 1 + strlen(words.text) > limit)
		return error_invalid(
			error,
			"with \"%s\" at its end, the command line is past the limit of %zu bytes",
			words.text, limit);
	stpcpy(stpcpy(end, *own ? " " : ""), words.text);
	return 0;
}
