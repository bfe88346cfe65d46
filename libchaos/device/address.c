// SPDX-License-Identifier: BSD-2-Clause
#include "device/address.h"

#include <string.h>

#include "config/resolve.h"
#include "state/record_config.h"
#include "state/reservation.h"

static bool address_of(const struct config_vif *vif, struct prefix *address)
{
	return vif->network[0] && prefix_find(address, AF_INET, vif->ip);
}

static bool is_used_by(const struct chaos_config *config, const char *name)
{
	struct prefix address;

	for (uint32_t i = 0; i < config->vif_count; i++)
		if (address_of(&config->vifs[i], &address) &&
		    !strcmp(prefix_address(&address).text, name))
			return true;
	return false;
}

struct hold address_hold(const char *name)
{
	return (struct hold){ FOLDER_ADDRESSES, short_text("%s", name), is_used_by,
			      .outlasts_the_end = true };
}

static struct hold hold_of(const struct prefix *address)
{
	return address_hold(prefix_address(address).text);
}

/* The address that a shell holds for a vif, if any. */
static bool find_prepared(const struct prepared *prepared, uint32_t index, struct prefix *address)
{
	if (!prepared || !prepared->each[index])
		return false;
	*address = (struct prefix){ AF_INET, .bits = 32 };
	memcpy(address->bytes, &prepared->each[index], sizeof(prepared->each[index]));
	return true;
}

/* 0 unless a guest can have it. */
static uint32_t number_in(const struct network *network, struct prefix address)
{
	uint32_t number;

	address.bits = network->subnet.bits;
	number = prefix_contains(&network->subnet, &address) ? prefix_number(&address) : 0;
	return number >= NETWORK_FIRST_GUEST && number < network_end(network) ? number : 0;
}

static int refuse_ip(const struct network *network, const struct config_vif *vif,
		     struct chaos_error *error)
{
	struct prefix first = prefix_nth(&network->subnet, NETWORK_FIRST_GUEST);
	struct prefix last = prefix_nth(&network->subnet, network_end(network) - 1);

	return error_invalid(
		error, "ip %s is not for a guest of network \"%s\", which has %s to %s", vif->ip,
		network->name, prefix_address(&first).text, prefix_address(&last).text);
}

/* The guest's IPv6 address follows from its IPv4 address, so it cannot ask for another. */
int address_find_given(const struct network *network, const struct config_vif *vif,
		       uint32_t *number, struct chaos_error *error)
{
	struct prefix address, wanted, own;

	*number = address_of(vif, &address) ? number_in(network, address) : 0;
	if (!*number)
		return refuse_ip(network, vif, error);
	/* A guest that was saved in another subnet would look for its router at another address. */
	if (address.bits < 32 && address.bits != network->subnet.bits)
		return error_invalid(error, "ip %s is of another subnet than %s of network \"%s\"",
				     prefix_text(&address).text, prefix_text(&network->subnet).text,
				     network->name);
	own = prefix_nth(&network->subnet6, *number);
	if (!prefix_find(&wanted, AF_INET6, vif->ip) ||
	    (own.family && prefix_matches(&wanted, &own, 128)))
		return 0;
	return error_invalid(error, "ip %s does not go with %s on network \"%s\", which gives %s",
			     prefix_address(&wanted).text, prefix_address(&address).text,
			     network->name, own.family ? prefix_address(&own).text : "no IPv6");
}

static int check_unshared(const struct device *device, const struct config_vif *vif,
			  struct chaos_error *error)
{
	struct prefix own, other;

	for (uint32_t i = 0; address_of(vif, &own) && i < device->index; i++)
		if (address_of(&device->all->config->vifs[i], &other) &&
		    prefix_matches(&own, &other, 32))
			return error_invalid(error, "two of its vifs have ip %s",
					     prefix_address(&own).text);
	return 0;
}

int address_check(const struct device *device, const struct config_vif *vif,
		  struct chaos_error *error)
{
	struct network network;
	uint32_t number;

	if (!vif->network[0])
		return 0;
	if (network_read(&network, vif->network, error) || check_unshared(device, vif, error))
		return -1;
	return vif->ip && !device->all->is_for_pool ?
		       address_find_given(&network, vif, &number, error) :
		       0;
}

int address_probe(const struct device *device, const struct config_vif *vif,
		  struct chaos_error *error)
{
	struct prefix address;
	struct hold hold;

	if (!address_of(vif, &address))
		return 0;
	hold = hold_of(&address);
	if (hold_look(device->all->host, NULL, &hold, error) != HOLD_TAKEN)
		return 0;
	return hold_refuse(&hold, formatted("ip %s", hold.name.text), error);
}

/* Each round of a search takes what the one before left alone. */
enum round {
	UNUSED_ONES,
	LEFT_BEHIND,
	SHELLS_OWN,
	SAVED_GUESTS_OWN,
	ROUNDS
};

/* Returns 1 if it is the guest's now, 0 if not, or -1. */
static int try_address(const struct devices *all, const struct network *network, uint32_t number,
		       enum round round, struct chaos_error *error)
{
	struct prefix address = prefix_nth(&network->subnet, number);
	struct hold hold = hold_of(&address);
	enum hold_state state;

	if ((round < SAVED_GUESTS_OWN && address_is_aside(network->name, &address)) ||
	    address_is_reserved(&address))
		return 0;
	if (round == UNUSED_ONES) {
		if (!hold_try(all->host, all->guest, &hold))
			return 1;
		return errno == EEXIST ? 0 : record_failed(error);
	}
	/* Another of its vifs has it. */
	if (hold_is_own(all->host, all->guest, &hold) || is_used_by(all->config, hold.name.text))
		return 0;
	state = hold_look(all->host, NULL, &hold, error);
	if (state == HOLD_FREE || (state == HOLD_PARKED && round >= SHELLS_OWN))
		state = hold_take(all->host, all->guest, &hold, error);
	else if (state != HOLD_FAILED)
		return 0;
	return state == HOLD_FAILED ? -1 : state != HOLD_TAKEN;
}

int address_refuse_full(const struct network *network, struct chaos_error *error)
{
	uint32_t count = network_end(network) - NETWORK_FIRST_GUEST;

	return error_exists(error, "network \"%s\" is full: %s has room for %u %s", network->name,
			    prefix_text(&network->subnet).text, count,
			    count == 1 ? "guest" : "guests");
}

/* From a random one on, so that an address is seldom used again soon, or on another host. */
static int find_free(const struct devices *all, const struct network *network, uint32_t *number,
		     struct chaos_error *error)
{
	uint32_t count = network_end(network) - NETWORK_FIRST_GUEST, first;
	enum round rounds = all->is_for_pool ? SHELLS_OWN : ROUNDS;

	if (random_bytes(&first, sizeof(first)))
		return error_errno(error, "cannot choose an address");
	for (enum round round = 0; round < rounds; round++) {
		for (uint32_t i = 0; i < count; i++) {
			int taken;

			*number = NETWORK_FIRST_GUEST + (first % count + i) % count;
			taken = try_address(all, network, *number, round, error);
			if (taken)
				return taken < 0 ? -1 : 0;
		}
	}
	return address_refuse_full(network, error);
}

static struct short_text mac_for(const struct prefix *address)
{
	return short_text("06:00:%02x:%02x:%02x:%02x", address->bytes[0], address->bytes[1],
			  address->bytes[2], address->bytes[3]);
}

static int give(struct config_vif *vif, const struct network *network, uint32_t number,
		struct chaos_error *error)
{
	struct prefix address = prefix_nth(&network->subnet, number);
	struct prefix address6 = prefix_nth(&network->subnet6, number);
	struct short_text text = prefix_text(&address);

	if (address6.family)
		text = short_text("%s %s", text.text, prefix_text(&address6).text);
	if (!vif->mac[0])
		memcpy(vif->mac, mac_for(&address).text, sizeof(vif->mac));
	free(take_pointer(vif->ip));
	return value_copy(&vif->ip, text.text, error);
}

/* Under the lock, the network stays and no other guest takes the shell's address. */
static int choose(const struct device *device, struct config_vif *vif, bool *keeps_prepared,
		  struct chaos_error *error)
{
	const struct devices *all = device->all;
	cleanup(unlock_folder) int lock = lock_folder(all->host->run, FOLDER_ADDRESSES);
	struct network network;
	struct prefix address;
	uint32_t number;

	if (lock < 0)
		return record_failed(error);
	if (network_read(&network, vif->network, error))
		return -1;
	all->guest->has_network |= !all->is_for_pool;
	if (vif->ip)
		return address_find_given(&network, vif, &number, error) ?:
			       give(vif, &network, number, error);
	if (find_prepared(device->prepared, device->index, &address)) {
		struct hold hold = hold_of(&address);

		number = number_in(&network, address);
		*keeps_prepared = number && hold_is_own(all->host, all->guest, &hold);
	}
	if (!*keeps_prepared && find_free(all, &network, &number, error))
		return -1;
	return give(vif, &network, number, error);
}

static void release(const struct devices *all, const struct prefix *address)
{
	struct hold hold = hold_of(address);

	hold_release(all->host, all->guest, &hold);
}

int address_choose(const struct device *device, struct config_vif *vif, struct chaos_error *error)
{
	struct prepared *prepared = device->prepared;
	struct prefix before, now;
	bool keeps_prepared = false, had_one = find_prepared(prepared, device->index, &before);

	if (vif->network[0] && choose(device, vif, &keeps_prepared, error))
		return -1;
	if (!prepared || keeps_prepared)
		return 0;
	prepared->each[device->index] = 0;
	if (address_of(vif, &now))
		memcpy(&prepared->each[device->index], now.bytes, sizeof(uint32_t));
	if (had_one && !is_used_by(device->all->config, prefix_address(&before).text))
		release(device->all, &before);
	if (!device->all->is_for_pool && (had_one || vif->network[0]))
		prepared->is_outdated |= 1U << device->index;
	return 0;
}

/* One that the config gave is taken only now that the record names it. */
int address_claim(const struct device *device, const struct config_vif *vif,
		  struct chaos_error *error)
{
	const struct devices *all = device->all;
	cleanup(unlock_folder) int lock = -1;
	struct network network;
	struct prefix address;
	enum hold_state state;
	struct hold hold;

	if (address_is_prepared(device, vif) || !address_of(vif, &address))
		return 0;
	hold = hold_of(&address);
	lock = lock_folder(all->host->run, FOLDER_ADDRESSES);
	if (lock < 0)
		return record_failed(error);
	if (network_read(&network, vif->network, error) ||
	    (!all->guest->predecessor[0] &&
	     hold_check_unreserved(&hold, all->config->name, formatted("ip %s", hold.name.text),
				   error)))
		return -1;
	state = hold_take(all->host, all->guest, &hold, error);
	if (state == HOLD_TAKEN)
		return hold_refuse(&hold, formatted("ip %s", hold.name.text), error);
	return state == HOLD_FAILED ? -1 : 0;
}

bool address_is_prepared(const struct device *device, const struct config_vif *vif)
{
	const struct prepared *prepared = device->prepared;
	struct prefix address;

	if (!prepared || device->index >= prepared->count ||
	    prepared->is_outdated >> device->index & 1)
		return false;
	return !find_prepared(prepared, device->index, &address) ||
	       !strcmp(vif->mac, mac_for(&address).text);
}

void address_commit(const struct device *device, const struct config_vif *vif)
{
	struct prefix address;

	if (!address_is_prepared(device, vif) && address_of(vif, &address) &&
	    !address_is_reserved(&address))
		address_take_back(vif->network, &address);
}

void address_keep(const struct config_vif *vif)
{
	struct prefix address;

	if (address_of(vif, &address))
		address_set_aside(vif->network, &address);
}

void address_release(const struct devices *all, const struct config_vif *vif)
{
	struct prefix address;

	if (address_of(vif, &address))
		release(all, &address);
}

void address_discard(const struct devices *all, const struct prepared *prepared)
{
	struct prefix address;

	for (uint32_t i = 0; i < COUNT_OF(prepared->each); i++)
		if (find_prepared(prepared, i, &address))
			release(all, &address);
}
