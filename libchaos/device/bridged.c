// SPDX-License-Identifier: BSD-2-Clause
#include "device/bridged.h"

#include <string.h>

#include "config/stated.h"
#include "device/hold.h"
#include "device/plug.h"
#include "state/record_config.h"
#include "store/xenstore/foreign.h"

/* A vif's holds: that of its MAC address, and then those of its IP addresses. */
struct holds {
	const struct config_vif *vif;
	struct stated ips;
	size_t next;
	struct short_text address; /* these two are of the latest */
	struct hold hold;
};

static bool is_used_by(const struct chaos_config *config, const char *name);

static void holds_begin(struct holds *holds, const struct chaos_config *config,
			const struct config_vif *vif)
{
	holds->vif = vif;
	holds->next = !vif->mac[0];
	stated_addresses(&holds->ips, config, vif);
	/* Only the script knows which network they are on. */
	if (vif->script == CONFIG_VIF_SITE)
		holds->ips.count = 0;
}

static bool holds_next(struct holds *holds)
{
	const struct config_vif *vif = holds->vif;
	size_t at = holds->next++;

	if (!vif_has_bridge(vif) || at > holds->ips.count)
		return false;
	holds->address = at ? prefix_address(&holds->ips.each[at - 1]) : short_text("%s", vif->mac);
	holds->hold = (struct hold){ at ? FOLDER_IPS : FOLDER_MACS,
				     short_text("%s-%s", holds->address.text, vif->bridge),
				     .is_used_by = is_used_by };
	return true;
}

static bool is_at_mac(const struct holds *holds)
{
	return holds->next == 1;
}

static struct short_text describe(const struct holds *holds)
{
	return short_text("%s %s", is_at_mac(holds) ? "MAC address" : "ip", holds->address.text);
}

static bool is_used_by(const struct chaos_config *config, const char *name)
{
	struct holds holds;

	for (uint32_t i = 0; i < config->vif_count; i++)
		for (holds_begin(&holds, config, &config->vifs[i]); holds_next(&holds);)
			if (!strcmp(holds.hold.name.text, name))
				return true;
	return false;
}

static int judge(const struct holds *holds, enum hold_state state, struct chaos_error *error)
{
	if (state != HOLD_TAKEN)
		return state == HOLD_FAILED ? -1 : 0;
	if (!strcmp(holds->hold.holder, HOLDER_DOM0))
		return error_exists(error, "%s is in use on %s by Domain-0", describe(holds).text,
				    holds->vif->bridge);
	return error_exists(error, "%s is in use on %s by guest \"%s\"%s", describe(holds).text,
			    holds->vif->bridge, holds->hold.holder,
			    is_at_mac(holds) ? "" :
					       " (give each guest its own ip=, or a vif with "
					       "network=default)");
}

int bridged_check_foreign(struct chaos_host *host, const struct config_vif *vif,
			  struct chaos_error *error)
{
	bool is_given = vif->mac[0] && vif_has_bridge(vif);
	uint32_t domid = is_given ? foreign_find_mac(host, vif->mac, vif->bridge) : 0;

	if (!domid)
		return 0;
	return error_exists(error,
			    "MAC address %s is in use on %s by domain %u, under another toolstack",
			    vif->mac, vif->bridge, domid);
}

/*
 * The bridge's rules keep an address for its last owner until xendevd hears that it has gone. Even
 * a shell that is plugged in already could not send from it before that.
 */
static int check_handover(const struct devices *all, const struct holds *holds,
			  struct chaos_error *error)
{
	if (holds->vif->script != CONFIG_VIF_BRIDGE || !plug_check_daemon(all->host, error))
		return 0;
	return error_prefix(error, "%s has had another owner", describe(holds).text);
}

int bridged_probe(const struct devices *all, const struct config_vif *vif,
		  struct chaos_error *error)
{
	struct holds holds;

	for (holds_begin(&holds, all->config, vif); holds_next(&holds);)
		if (judge(&holds, hold_look(all->host, NULL, &holds.hold, error), error) ||
		    (holds.hold.has_link && check_handover(all, &holds, error)))
			return -1;
	return 0;
}

static enum hold_state take(const struct devices *all, struct holds *holds,
			    struct chaos_error *error)
{
	cleanup(unlock_folder) int lock = -1;
	struct hold *hold = &holds->hold;

	if (!hold_try(all->host, all->guest, hold))
		return HOLD_FREE;
	if (!hold_is_own(all->host, all->guest, hold) && check_handover(all, holds, error))
		return HOLD_FAILED;
	lock = lock_folder(all->host->run, hold->folder);
	return lock < 0 ? record_failed(error) : hold_take(all->host, all->guest, hold, error);
}

int bridged_claim(const struct devices *all, const struct config_vif *vif,
		  struct chaos_error *error)
{
	struct holds holds;

	for (holds_begin(&holds, all->config, vif); holds_next(&holds);)
		if (judge(&holds, take(all, &holds, error), error))
			return -1;
	return 0;
}

void bridged_release(const struct devices *all, const struct config_vif *vif)
{
	struct holds holds;

	/* The links then stay for check_handover(), until xendevd starts and removes them. */
	if (vif->script == CONFIG_VIF_BRIDGE && plug_check_daemon(all->host, NULL))
		return;
	for (holds_begin(&holds, all->config, vif); holds_next(&holds);)
		hold_release(all->host, all->guest, &holds.hold);
}

int bridged_list_claims(const struct devices *all, const struct config_vif *vif)
{
	struct holds holds;

	for (holds_begin(&holds, all->config, vif); holds_next(&holds);)
		if (claim_named(all->claimant, "%s on %s", describe(&holds).text, vif->bridge))
			return -1;
	return 0;
}
