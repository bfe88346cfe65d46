/* SPDX-License-Identifier: BSD-2-Clause */
/* One zone's records, by name. */
#ifndef DNSD_ZONE_H
#define DNSD_ZONE_H

#include "name.h"
#include "types.h"

struct record {
	struct record *next; /* those of one type are together */
	uint32_t ttl;
	uint16_t type, size;
	uint8_t data[];
};

/* Every name between the apex and a record's owner has one. */
struct node {
	struct node *next;
	struct record *records;
	uint8_t name[];
};

struct zone {
	struct node **buckets;
	size_t bucket_count, record_count;
	const struct node *apex; /* the owner of the SOA, which is the first record */
};

enum match {
	MATCH_NONE,
	MATCH_NODE,
	MATCH_DELEGATION
};

/* False if memory runs out. */
bool zone_init(struct zone *zone, size_t expected_names);
void zone_free(struct zone *zone);

/* Returns NULL, or what is wrong. A set of records keeps the TTL of its first. */
const char *zone_add(struct zone *zone, const uint8_t *owner, const struct record *record);

/* The node with just that name, even below a delegation, or NULL. */
const struct node *zone_find(const struct zone *zone, const uint8_t *name);

/* What answers for a name in the zone: its own node, a wildcard or a delegation. */
enum match zone_match(const struct zone *zone, const uint8_t *name, const struct node **node);

/* The first record of that type, or NULL. */
const struct record *node_records(const struct node *node, uint16_t type);

/* The SOA's last field. */
uint32_t soa_minimum(const struct record *soa);

#endif /* DNSD_ZONE_H */
