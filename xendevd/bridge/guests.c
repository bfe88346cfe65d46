// SPDX-License-Identifier: BSD-2-Clause
/* From a hold, by way of its guest's record, to the port that owns the address. */
#include <netinet/ether.h>

#include "bridge.h"
#include "config/stated.h"
#include "state/record_config.h"

/* "ADDRESS-BRIDGE" */
static bool parse_hold(struct owner *owner, const char *hold)
{
	struct short_text address = short_text("%s", hold);
	char *bridge = address.text;
	struct ether_addr mac;

	strsep(&bridge, "-");
	memset(owner, 0, sizeof(*owner));
	snprintf(owner->source, sizeof(owner->source), "%s", hold);
	snprintf(owner->bridge, sizeof(owner->bridge), "%s", bridge ?: "");
	if (prefix_parse(&owner->address, address.text))
		return true;
	if (!ether_aton_r(address.text, &mac))
		return false;
	owner->address = mac_address(&mac);
	return true;
}

static bool find_port(const struct record_facts *guest, const struct config_vif *vif,
		      struct link *link)
{
	const struct hotplug_store *store =
		guest->store == CHAOS_STORE_NOXS ? &store_noxs : &store_xenstore;

	return vif_find_link(
		formatted("/sys/bus/%s/devices/vif-%u-%u", store->bus, guest->domid, vif->devid),
		link);
}

static bool is_on(const struct config_vif *vif, const char *bridge)
{
	return vif->script == CONFIG_VIF_BRIDGE && !strcmp(vif->bridge, bridge);
}

/* Linux sends from any of its addresses on any of its interfaces, so each vif gets them all. */
static bool admit_vif(struct owner *owner, const struct record_facts *guest,
		      const struct chaos_config *config, const struct config_vif *vif, bool is_new)
{
	struct link link = { 0 };
	struct ether_addr mac;
	struct stated stated;

	if (!is_on(vif, owner->bridge) || !ether_aton_r(vif->mac, &mac))
		return true;
	if (!find_port(guest, vif, &link))
		return false;
	stated_addresses(&stated, config, vif);
	owner->port = link.index;
	owner->is_stated = owner->address.family == AF_PACKET ?
				   !memcmp(owner->address.bytes, &mac, ETH_ALEN) :
				   stated_has(&stated, &owner->address);
	owner->is_closed = stated.is_complete && (is_new || !port_was_opened(link.index));
	/* An earlier release, or another toolstack, may have plugged it in. */
	if (vif->vifname[0])
		link_mark_bridged(&link);
	if (owners_add(owner) && is_new && owner->is_stated)
		undo_forgery(owner, mac.ether_addr_octet);
	return true;
}

bool guests_admit(int run, const char *hold, bool is_new)
{
	cleanup_record struct record record = RECORD_CLOSED;
	cleanup_config struct chaos_config *config = NULL;
	char token[UUID_SIZE] = "";
	struct owner owner;
	bool is_done = true;

	if (!parse_hold(&owner, hold) ||
	    readlinkat(run, formatted("%s/%s", folder_of(&owner), hold), token, sizeof(token) - 1) <
		    0 ||
	    record_open(&record, run, FOLDER_DOMAINS, token, RECORD_PEEK))
		return true;
	config = record_config(&record, NULL);
	for (uint32_t i = 0; config && i < config->vif_count; i++)
		is_done &= admit_vif(&owner, &record.facts, config, &config->vifs[i], is_new);
	return is_done;
}
