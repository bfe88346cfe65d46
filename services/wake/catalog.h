/* SPDX-License-Identifier: BSD-2-Clause */
/* The services: each config, and the name and addresses that it is known by. It never changes. */
#ifndef WAKE_CATALOG_H
#define WAKE_CATALOG_H

#include <net/ethernet.h>
#include <netinet/in.h>

#include "../services.h"

#define SERVICES_MAX 16384
#define TAPS_MAX 64

/*
 * A tap is isolated as its services' vifs are, so that it hears only those who could reach them.
 * One serves all managed networks, whose firewall goes by addresses.
 */
struct tap {
	const char *bridge; /* NULL for that one */
	bool is_isolated;
	/* Once it is made. */
	int fd;
	unsigned int index;
};

struct listing {
	struct chaos_config *config;
	const char *name;
	/* For a service that has only conduits, the tap is NULL and the rest is zero. */
	const struct tap *tap;
	uint32_t vif; /* its place in the config */
	struct in_addr address;
	struct ether_addr mac;
	/* On a managed network. The settings are kept until it has its address, and it has no tap
	 * yet. */
	struct chaos_settings *settings;
	struct chaos_reservation *reservation;
};

static inline bool is_routed(const struct listing *entry)
{
	return entry->tap && !entry->tap->bridge;
}

struct catalog {
	struct listing *entries;
	size_t count;
	void *by_name, *by_address, *by_mac; /* trees of tsearch() */
	struct tap taps[TAPS_MAX];
	size_t tap_count;
};

/* Read each NAME.cfg of a folder into a zeroed catalog. Release it even after a failure. */
int catalog_load(struct catalog *catalog, const char *folder);
/* Give the services on managed networks their addresses. That needs Xen. */
int catalog_reserve(struct catalog *catalog);
/* For a child, which must not keep the reservations. */
void catalog_close_reservations(const struct catalog *catalog);
void catalog_release(struct catalog *catalog);

/* NULL if there is none. Names match in any case. */
const struct listing *catalog_by_name(const struct catalog *catalog, const char *name);
const struct listing *catalog_by_address(const struct catalog *catalog, struct in_addr address);
const struct listing *catalog_by_mac(const struct catalog *catalog, const void *mac);

/* entry.c */
/* Fills in all but the tap. After a failure too, the caller frees the config. */
int entry_load(struct listing *entry, const char *path);
/* For one that has kept its settings. */
int entry_reserve(struct listing *entry, struct chaos_host *host);
/* The option of its vif in a config, such as "network", or NULL. */
const char *entry_option(const struct listing *entry, const struct chaos_config *config,
			 const char *option);

#endif
