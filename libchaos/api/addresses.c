// SPDX-License-Identifier: BSD-2-Clause
/* A guest's IP addresses. */
#include "api/guest.h"
#include "config/resolve.h"
#include "config/stated.h"

static void put_family(struct output *out, const struct chaos_config *config,
		       const struct config_vif *vif, int family)
{
	struct stated stated;

	stated_addresses(&stated, config, vif);
	for (size_t i = 0; i < stated.count; i++)
		if (stated.each[i].family == family)
			output_escaped(out, out->length ? " " : "",
				       prefix_address(&stated.each[i]).text);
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
		put_family(&out, config, &config->vifs[i], AF_INET);
	for (uint32_t i = 0; config && i < config->vif_count; i++)
		put_family(&out, config, &config->vifs[i], AF_INET6);
	if (!out.text)
		error_no_memory(error);
	return out.text;
}

int chaos_guest_has_network(const struct chaos_guest *guest)
{
	return guest->status.facts.has_network;
}
