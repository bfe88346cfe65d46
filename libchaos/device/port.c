// SPDX-License-Identifier: BSD-2-Clause
/* A guest's published ports. xendevd forwards them as it plugs in the vif that has them. */
#include <string.h>

#include "config/reach.h"
#include "device/device.h"
#include "device/port.h"
#include "state/record_config.h"

static struct service_address host_port(const struct chaos_config *config, uint32_t index)
{
	struct published_port port;

	port_parse(&port, config->ports[index]);
	return port.host;
}

/* It starts with what all that can clash have in common. */
static struct short_text name_of(const struct service_address *port)
{
	return short_text("%s-%u-%s", protocol_of(port), port->port,
			  prefix_address(&port->address).text);
}

static bool is_used_by(const struct chaos_config *config, const char *name)
{
	for (uint32_t i = 0; i < config->port_count; i++) {
		struct service_address port = host_port(config, i);

		if (!strcmp(name_of(&port).text, name))
			return true;
	}
	return false;
}

static struct hold hold_named(const char *name)
{
	return (struct hold){ FOLDER_PORTS, short_text("%s", name), is_used_by,
			      .outlasts_the_end = true };
}

static int check(const struct device *device, struct chaos_error *error)
{
	struct service_address port = host_port(device->all->config, device->index);

	if (!ports_vif(device->all->config))
		return error_invalid(
			error,
			"ports needs a vif on a managed network, such as \"network=default\"");
	/* Or any user of Dom0 could keep a guest from coming back. */
	return device->all->is_restart ? 0 : port_check_unbound(&port, error);
}

struct search {
	struct chaos_host *host;
	const struct record_facts *guest; /* NULL for a reservation */
	const char *name;
	struct service_address port;
	struct short_text start; /* of the names of that port */
	struct chaos_error *error;
	int result;
};

static void refuse_clash(const char *name, void *context)
{
	struct search *search = context;
	struct hold hold = hold_named(name);
	struct service_address other = search->port;
	size_t length = strlen(search->start.text);
	struct short_text what;
	enum hold_state state;

	if (search->result || strncmp(name, search->start.text, length) != 0 ||
	    !prefix_parse(&other.address, name + length) || !ports_clash(&search->port, &other))
		return;
	state = hold_look(search->host, search->guest, &hold, search->error);
	if (state == HOLD_TAKEN && !search->guest && !strcmp(hold.holder, search->name))
		state = HOLD_FREE;
	what = short_text("port %s", port_text(&other).text);
	if (state == HOLD_TAKEN)
		hold_refuse(&hold, what.text, search->error);
	if (state != HOLD_FREE)
		search->result = -1;
	else if (!search->guest || !search->guest->predecessor[0])
		search->result = hold_check_unreserved(&hold, search->guest ? search->name : NULL,
						       what.text, search->error);
}

static int refuse_clashes(struct search *search)
{
	search->start = short_text("%s-%u-", protocol_of(&search->port), search->port.port);
	if (!is_on_all_addresses(&search->port)) {
		refuse_clash(name_of(&search->port).text, search);
		refuse_clash(formatted("%s0.0.0.0", search->start.text), search);
	} else if (folder_visit(search->host->run, FOLDER_PORTS, refuse_clash, search) ||
		   folder_visit(search->host->run, FOLDER_RESERVED, refuse_clash, search)) {
		return record_failed(search->error);
	}
	return search->result;
}

struct hold port_hold(const struct chaos_config *config, uint32_t index)
{
	struct service_address port = host_port(config, index);

	return hold_named(name_of(&port).text);
}

int port_check_free(struct chaos_host *host, const struct chaos_config *config, uint32_t index,
		    struct chaos_error *error)
{
	struct search search = { host, NULL, config->name, host_port(config, index),
				 .error = error };

	return port_check_unbound(&search.port, error) ?: refuse_clashes(&search);
}

static int probe(const struct device *device, struct chaos_error *error)
{
	const struct devices *all = device->all;
	struct search search = { all->host, NULL, all->config->name,
				 host_port(all->config, device->index), .error = error };

	return refuse_clashes(&search);
}

static int claim(const struct device *device, struct chaos_error *error)
{
	const struct devices *all = device->all;
	struct search search = { all->host, all->guest, all->config->name,
				 host_port(all->config, device->index), .error = error };
	struct hold hold = port_hold(all->config, device->index);
	cleanup(unlock_folder) int folder = lock_folder(all->host->run, FOLDER_PORTS);

	if (folder < 0)
		return record_failed(error);
	return refuse_clashes(&search) || hold_take(all->host, all->guest, &hold, error) ? -1 : 0;
}

static int release(const struct device *device, struct chaos_error *error)
{
	struct hold hold = port_hold(device->all->config, device->index);

	(void)error;
	hold_release(device->all->host, device->all->guest, &hold);
	return 0;
}

void ports_withdraw(const struct devices *all)
{
	for (uint32_t i = 0; i < all->config->port_count; i++)
		release(&(struct device){ all, .index = i }, NULL);
	all->config->port_count = 0;
}

static int disown(const struct device *device, struct chaos_error *error)
{
	(void)error;
	device->all->config->port_count = 0;
	return 0;
}

static int list_claims(const struct device *device)
{
	struct service_address port = host_port(device->all->config, device->index);
	struct short_text what = short_text("port %s", port_text(&port).text);

	/* Those on one address share the port's number, and one on all addresses does not. */
	return claim_named(device->all->claimant, "%s", what.text) ?:
								     claim_key(device->all->claimant,
									       formatted("port %u/%s", port.port, protocol_of(&port)), what.text,
									       !is_on_all_addresses(&port));
}

static uint32_t count(const struct chaos_config *config)
{
	return config->port_count;
}

const struct device_class port_class = {
	.count = count,
	.steps = { [DEVICE_CHECK] = check,
		   [DEVICE_PROBE] = probe,
		   [DEVICE_CLAIM] = claim,
		   [DEVICE_RELEASE] = release,
		   [DEVICE_DISOWN] = disown },
	.list_claims = list_claims,
};
