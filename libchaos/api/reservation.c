// SPDX-License-Identifier: BSD-2-Clause
/* Keeping an address and ports for a guest that does not run. */
#include "state/reservation.h"

#include <string.h>
#include <unistd.h>

#include "chaos.h"
#include "config/reach.h"
#include "device/address.h"
#include "device/port.h"
#include "state/record_config.h"

#define CONFIRM_PATIENCE_MS 60000

struct chaos_reservation {
	int fd;
	struct short_text address, link;
};

struct request {
	struct chaos_host *host;
	const struct chaos_config *config;
	const struct config_vif *vif;
	struct network network;
	struct reservation reservation;
};

/* A shell gives its address up, and a guest of the same name keeps its own. */
static int try_address(struct request *request, uint32_t number, bool spares_shells,
		       struct chaos_error *error)
{
	struct prefix address = prefix_nth(&request->network.subnet, number);
	struct hold hold = address_hold(prefix_address(&address).text);
	struct short_text what = short_text("ip %s", hold.name.text);
	enum hold_state state = hold_look(request->host, NULL, &hold, error);

	if (state == HOLD_FAILED || hold_check_unreserved(&hold, NULL, what.text, error))
		return -1;
	if (state == HOLD_TAKEN ? strcmp(hold.holder, request->config->name) != 0 :
				  state == HOLD_PARKED && spares_shells)
		return hold_refuse(&hold, what.text, error);
	if (state != HOLD_TAKEN)
		unlink(formatted(RUN_FOLDER "/" FOLDER_ADDRESSES "/%s", hold.name.text));
	request->reservation.address = address;
	return 0;
}

static int find_free(struct request *request, struct chaos_error *error)
{
	const struct network *network = &request->network;
	uint32_t count = network_end(network) - NETWORK_FIRST_GUEST, first;

	if (random_bytes(&first, sizeof(first)))
		return error_errno(error, "cannot choose an address");
	/* The second time round, it takes one of a shell or of a saved guest too. */
	for (uint32_t i = 0; i < 2 * count; i++) {
		uint32_t number = NETWORK_FIRST_GUEST + (first % count + i) % count;
		struct prefix address = prefix_nth(&network->subnet, number);

		if ((i >= count || !address_is_aside(network->name, &address)) &&
		    !try_address(request, number, i < count, NULL))
			return 0;
	}
	return address_refuse_full(network, error);
}

static int choose(struct request *request, struct chaos_error *error)
{
	const struct network *network = &request->network;
	const char *name = request->config->name;
	struct reservation other;
	struct prefix before;
	uint32_t number;
	bool had_one = address_recall(network->name, name, &before) &&
		       prefix_contains(&network->subnet, &before);

	if (had_one && reservation_read(&other, prefix_address(&before).text) &&
	    !strcasecmp(other.name, name))
		return error_exists(error, "\"%s\" already has a reservation on network \"%s\"",
				    other.name, network->name);
	if (request->vif->ip)
		return address_find_given(network, request->vif, &number, error) ?:
			       try_address(request, number, false, error);
	before.bits = network->subnet.bits;
	if (had_one && !try_address(request, prefix_number(&before), false, NULL))
		return 0;
	return find_free(request, error);
}

static int make(struct request *request, struct chaos_error *error)
{
	const struct chaos_config *config = request->config;
	uint32_t ports = request->vif == ports_vif(config) ? config->port_count : 0;
	struct reservation *reservation = &request->reservation;
	char *end = reservation->ports;
	cleanup_close int fd = -1;

	for (uint32_t i = 0; i < ports; i++) {
		if (port_check_free(request->host, config, i, error))
			return -1;
		end = stpcpy(stpcpy(end, i ? " " : ""), config->ports[i]);
	}
	if (network_read(&request->network, request->vif->network, error) || choose(request, error))
		return -1;
	memcpy(reservation->name, config->name, strlen(config->name) + 1);
	fd = reservation_create(reservation);
	if (fd < 0 || reservation_link(fd, prefix_address(&reservation->address).text))
		return record_failed(error);
	for (uint32_t i = 0; i < ports; i++)
		if (reservation_link(fd, port_hold(config, i).name.text))
			return record_failed(error);
	if (address_remember(request->network.name, config->name, &reservation->address))
		return error_errno(error, "cannot write to " NETWORKS_FOLDER);
	return take_fd(&fd);
}

static int make_alone(struct request *request, struct chaos_error *error)
{
	int run = request->host->run;
	cleanup(unlock_folder) int addresses = lock_folder(run, FOLDER_ADDRESSES);
	cleanup(unlock_folder) int ports = addresses < 0 ? -1 : lock_folder(run, FOLDER_PORTS);
	cleanup(unlock_folder) int reserved = ports < 0 ? -1 : lock_folder(run, FOLDER_RESERVED);

	return reserved < 0 ? record_failed(error) : make(request, error);
}

struct chaos_reservation *chaos_reservation_open(struct chaos_host *host,
						 const struct chaos_config *config, uint32_t vif,
						 struct chaos_error *error)
{
	struct request request = { .host = host, .config = config };
	cleanup_free struct chaos_reservation *handle = NULL;

	if (!config->name || vif >= config->vif_count || !config->vifs[vif].network[0]) {
		error_invalid(error, "a reservation needs a name, and a vif on a managed network");
		return NULL;
	}
	request.vif = &config->vifs[vif];
	handle = allocate(sizeof(*handle), error);
	if (!handle)
		return NULL;
	handle->fd = make_alone(&request, error);
	if (handle->fd < 0)
		return NULL;
	handle->address = prefix_text(&request.reservation.address);
	handle->link = prefix_address(&request.reservation.address);
	return take_pointer(handle);
}

const char *chaos_reservation_address(const struct chaos_reservation *reservation)
{
	return reservation->address.text;
}

int chaos_reservation_wait(struct chaos_host *host, const struct chaos_reservation *reservation,
			   struct chaos_error *error)
{
	struct patience patience = { .limit_ms = CONFIRM_PATIENCE_MS };

	while (!reservation_is_confirmed(reservation->link.text)) {
		if (!daemon_is_running(host->run, "xendevd"))
			return error_set(error, CHAOS_ERROR_UNAVAILABLE,
					 "xendevd is not running, and managed networks need it");
		if (patience_nap(&patience))
			return error_set(error, CHAOS_ERROR_TIMEOUT,
					 "xendevd has not set up the firewall: see its log");
	}
	return 0;
}

void chaos_reservation_close(struct chaos_reservation *reservation)
{
	if (reservation)
		close_fd(&reservation->fd);
	free(reservation);
}
