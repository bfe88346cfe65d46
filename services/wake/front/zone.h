/* SPDX-License-Identifier: BSD-2-Clause */
/* The answer to a DNS query. */
#ifndef WAKE_ZONE_H
#define WAKE_ZONE_H

#include "../catalog.h"
#include "../options.h"

/* Every reply fits this too. */
#define DNS_MESSAGE_MAX 512

struct dns_message {
	size_t size;
	uint8_t bytes[DNS_MESSAGE_MAX];
};

struct zone;

/* NULL without memory. */
struct zone *zone_new(const struct options *options, const struct catalog *catalog);
void zone_free(struct zone *zone);

/*
 * False for a malformed query, which gets no reply. If `*wanted` is then a service, the reply
 * gives its address, and is right only once it has started. If it cannot, ask again with a
 * `wanted` of NULL for the reply that says so.
 */
bool zone_answer(const struct zone *zone, const struct dns_message *query,
		 struct dns_message *reply, const struct listing **wanted);

#endif
