// SPDX-License-Identifier: BSD-2-Clause
/* A guest's IP addresses. */
#include <string.h>

#include "api/guest.h"
#include "base/prefix.h"
#include "config/resolve.h"

static void put_family(struct output *out, const char *words, int family)
{
	for (size_t length; words && *words; words += length + strspn(words + length, " ")) {
		struct prefix address;

		length = strcspn(words, " ");
		if (prefix_parse_part(&address, words, length) && address.family == family)
			output_escaped(out, out->length ? " " : "", prefix_address(&address).text);
	}
}

char *chaos_guest_addresses(const struct chaos_guest *guest, struct chaos_error *error)
{
	const struct record_facts *facts = &guest->status.facts;
	bool has_config = facts->token[0] && facts->name[0];
	cleanup_config struct chaos_config *config =
		has_config ? chaos_guest_config(guest, error) : NULL;
	struct output out;

	if (has_config && !config)
		return NULL;
	out = output_new(false);
	for (uint32_t i = 0; config && i < config->vif_count; i++)
		put_family(&out, config->vifs[i].ip, AF_INET);
	for (uint32_t i = 0; config && i < config->vif_count; i++)
		put_family(&out, config->vifs[i].ip, AF_INET6);
	if (!out.text)
		error_no_memory(error);
	return out.text;
}

int chaos_guest_has_network(const struct chaos_guest *guest)
{
	return guest->status.facts.has_network;
}
