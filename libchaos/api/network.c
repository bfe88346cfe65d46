// SPDX-License-Identifier: BSD-2-Clause
/* Adding, listing and removing managed networks. */
#include <string.h>

#include "api/guest.h"
#include "device/address.h"
#include "state/record_config.h"
#include "state/reservation.h"

struct chaos_network {
	struct network network;
	struct short_text subnet, subnet6, gateway;
	uint32_t guests;
};

static int check_apart(const struct network *network, const struct network *other,
		       struct chaos_error *error)
{
	bool in_ipv4 = prefix_overlaps(&network->subnet, &other->subnet);

	if (!strcmp(network->name, other->name))
		return error_exists(error, "network \"%s\" already exists", other->name);
	if (!in_ipv4 && !prefix_overlaps(&network->subnet6, &other->subnet6))
		return 0;
	return error_exists(error, "subnet %s overlaps %s of network \"%s\"",
			    prefix_text(in_ipv4 ? &network->subnet : &network->subnet6).text,
			    prefix_text(in_ipv4 ? &other->subnet : &other->subnet6).text,
			    other->name);
}

static int list_all(struct vector *networks, struct chaos_error *error)
{
	cleanup_close int folder = networks_open(error);

	return folder < 0 ? -1 : networks_list(networks, error);
}

static int add(struct chaos_host *host, const struct network *network, struct chaos_error *error)
{
	cleanup(unlock_folder) int lock = lock_folder(host->run, FOLDER_ADDRESSES);
	cleanup_vector struct vector others = { 0 };

	if (lock < 0)
		return record_failed(error);
	if (list_all(&others, error))
		return -1;
	for (size_t i = 0; i < others.count; i++)
		if (check_apart(network, (struct network *)others.items + i, error))
			return -1;
	if (others.count >= NETWORKS_MAX)
		return error_invalid(error, "a host has at most %d networks", NETWORKS_MAX);
	if (subnet_check_routes(&network->subnet, error) ||
	    (network->subnet6.family && subnet_check_routes(&network->subnet6, error)))
		return -1;
	return network_write(network, error);
}

int chaos_network_add(struct chaos_host *host, const char *name, const char *const *subnets,
		      unsigned int flags, struct chaos_error *error)
{
	struct network network = { .is_internal = flags & CHAOS_NETWORK_INTERNAL };

	if (flags & ~CHAOS_NETWORK_INTERNAL)
		return error_invalid(error, "unknown flags %#x", flags);
	if (config_check_network(name, error))
		return -1;
	memcpy(network.name, name, strlen(name) + 1);
	for (; *subnets; subnets++)
		if (subnet_parse(&network, *subnets, error))
			return -1;
	if (!network.subnet.family)
		return error_invalid(error, "a network needs an IPv4 subnet, such as 10.7.0.0/16");
	return add(host, &network, error);
}

struct census {
	struct chaos_host *host;
	const struct network *network;
	struct chaos_error *error;
	uint32_t guests, shells;
	char example[CONFIG_NAME_MAX + 1];
	bool has_failed;
};

static void count_holder(const char *name, void *context)
{
	struct census *census = context;
	struct hold hold = address_hold(name);
	struct prefix address;
	enum hold_state state;

	if (!prefix_parse(&address, name) || !prefix_contains(&census->network->subnet, &address))
		return;
	state = hold_look(census->host, NULL, &hold, census->error);
	census->has_failed |= state == HOLD_FAILED;
	census->shells += state == HOLD_PARKED || (state == HOLD_TAKEN && !hold.holder[0]);
	if (state == HOLD_TAKEN && hold.holder[0] && !census->guests++)
		memcpy(census->example, hold.holder, sizeof(census->example));
}

static int take_census(struct census *census)
{
	if (folder_visit(census->host->run, FOLDER_ADDRESSES, count_holder, census))
		return record_failed(census->error);
	return census->has_failed ? -1 : 0;
}

static void count_reservation(const char *link, void *context)
{
	struct census *census = context;
	struct reservation reservation;

	if (reservation_read(&reservation, link) &&
	    prefix_contains(&census->network->subnet, &reservation.address))
		memcpy(census->example, reservation.name, sizeof(census->example));
}

int chaos_network_remove(struct chaos_host *host, const char *name, struct chaos_error *error)
{
	cleanup(unlock_folder) int lock = lock_folder(host->run, FOLDER_ADDRESSES);
	struct network network;
	struct census census = { host, &network, .error = error };

	if (lock < 0)
		return record_failed(error);
	if (config_check_network(name, error) || network_read(&network, name, error) ||
	    take_census(&census))
		return -1;
	if (census.guests)
		return error_exists(
			error, "network \"%s\" is in use by guest \"%s\"%s", name, census.example,
			census.guests > 1 ? formatted(" and %u more", census.guests - 1) : "");
	if (census.shells)
		return error_exists(error,
				    "network \"%s\" is in use by a pool (see \"chaos pool list\")",
				    name);
	folder_visit(host->run, FOLDER_RESERVED, count_reservation, &census);
	if (census.example[0])
		return error_exists(error,
				    "network \"%s\" has an address reserved for guest \"%s\"", name,
				    census.example);
	return network_erase(&network, error);
}

static struct chaos_network *describe(struct chaos_host *host, const struct network *network,
				      struct chaos_error *error)
{
	struct prefix gateway = prefix_nth(&network->subnet, NETWORK_GATEWAY);
	struct census census = { host, network, .error = error };
	struct chaos_network *item = take_census(&census) ? NULL : allocate(sizeof(*item), error);

	if (item)
		*item = (struct chaos_network){ *network, prefix_text(&network->subnet),
						prefix_text(&network->subnet6),
						prefix_address(&gateway), census.guests };
	return item;
}

struct chaos_network **chaos_network_list(struct chaos_host *host, struct chaos_error *error)
{
	cleanup_vector struct vector networks = { 0 };
	struct chaos_network **list =
		list_all(&networks, error) ? NULL :
					     allocate((networks.count + 1) * sizeof(void *), error);

	for (size_t i = 0; list && i < networks.count; i++) {
		list[i] = describe(host, (struct network *)networks.items + i, error);
		if (!list[i])
			chaos_network_list_free(take_pointer(list));
	}
	return list;
}

void chaos_network_list_free(struct chaos_network **networks)
{
	for (size_t i = 0; networks && networks[i]; i++)
		free(networks[i]);
	free(networks);
}

const char *chaos_network_name(const struct chaos_network *network)
{
	return network->network.name;
}

const char *chaos_network_subnet(const struct chaos_network *network)
{
	return network->subnet.text;
}

const char *chaos_network_subnet6(const struct chaos_network *network)
{
	return network->subnet6.text[0] ? network->subnet6.text : NULL;
}

const char *chaos_network_gateway(const struct chaos_network *network)
{
	return network->gateway.text;
}

unsigned int chaos_network_flags(const struct chaos_network *network)
{
	return network->network.is_internal ? CHAOS_NETWORK_INTERNAL : 0;
}

uint32_t chaos_network_guests(const struct chaos_network *network)
{
	return network->guests;
}
