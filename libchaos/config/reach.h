/* SPDX-License-Identifier: BSD-2-Clause */
/* What may reach a guest on a managed network (ports), and what it may reach (a vif's allow). */
#ifndef CONFIG_REACH_H
#define CONFIG_REACH_H

#include "base/prefix.h"
#include "config/config.h"

/* An address, or all of a subnet's, with a port or with all. */
struct service_address {
	struct prefix address;
	uint16_t port; /* or 0 */
	bool is_udp;
};

struct published_port {
	struct service_address host; /* 0.0.0.0 stands for all of Dom0's addresses */
	uint16_t guest_port;
};

static inline const char *protocol_of(const struct service_address *service)
{
	return service->is_udp ? "udp" : "tcp";
}

static inline bool is_on_all_addresses(const struct service_address *service)
{
	return prefix_matches(&service->address, &(struct prefix){ 0 }, 32);
}

/* [ADDRESS:]HOSTPORT:PORT[/udp] */
bool port_parse(struct published_port *port, const char *text);
bool ports_clash(const struct service_address *a, const struct service_address *b);
/* As "127.0.0.1:8080/tcp". */
struct short_text port_text(const struct service_address *host);
/* The vif that has the guest's ports, which is its first on a managed network, or NULL. */
const struct config_vif *ports_vif(const struct chaos_config *config);

#define ALLOW_NOTHING "none"

/* Take the next word of a vif's allow. False at the end, and at a word that is not valid. */
bool allow_next(const char **words, struct service_address *service);

#endif
