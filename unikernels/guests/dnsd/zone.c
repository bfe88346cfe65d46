// SPDX-License-Identifier: BSD-2-Clause
#include "zone.h"

#include <stdlib.h>

#define NO_MEMORY "out of memory: give the guest more"

bool zone_init(struct zone *zone, size_t expected_names)
{
	*zone = (struct zone){ .bucket_count = expected_names | 1 };
	zone->buckets = calloc(zone->bucket_count, sizeof(struct node *));
	return zone->buckets;
}

static void free_node(struct node *node)
{
	for (struct record *next, *record = node->records; record; record = next) {
		next = record->next;
		free(record);
	}
	free(node);
}

void zone_free(struct zone *zone)
{
	for (size_t i = 0; zone->buckets && i < zone->bucket_count; i++) {
		for (struct node *next, *node = zone->buckets[i]; node; node = next) {
			next = node->next;
			free_node(node);
		}
	}
	free(zone->buckets);
}

static struct node **place_of(const struct zone *zone, const uint8_t *name)
{
	struct node **place = &zone->buckets[name_hash(name) % zone->bucket_count];

	while (*place && !name_equals((*place)->name, name))
		place = &(*place)->next;
	return place;
}

const struct node *zone_find(const struct zone *zone, const uint8_t *name)
{
	return *place_of(zone, name);
}

static struct node *make_node(struct zone *zone, const uint8_t *name)
{
	struct node **place = place_of(zone, name);

	if (!*place) {
		*place = calloc(1, sizeof(**place) + name_size(name));
		if (*place)
			memcpy((*place)->name, name, name_size(name));
	}
	return *place;
}

const struct record *node_records(const struct node *node, uint16_t type)
{
	const struct record *record = node->records;

	while (record && record->type != type)
		record = record->next;
	return record;
}

uint32_t soa_minimum(const struct record *soa)
{
	uint32_t minimum;

	memcpy(&minimum, soa->data + soa->size - sizeof(minimum), sizeof(minimum));
	return __builtin_bswap32(minimum);
}

static const char *add_to_node(struct zone *zone, struct node *node, const struct record *record)
{
	const struct record *first = node_records(node, record->type);
	struct record **place = &node->records, *copy;

	for (; *place && (*place)->type <= record->type; place = &(*place)->next)
		if ((*place)->type == record->type && (*place)->size == record->size &&
		    !memcmp((*place)->data, record->data, record->size))
			return NULL;
	if (node->records && (record->type == TYPE_CNAME || node->records->type == TYPE_CNAME))
		return "a name with a CNAME can have no other record";
	copy = malloc(sizeof(*copy) + record->size);
	if (!copy)
		return NO_MEMORY;
	memcpy(copy, record, sizeof(*copy) + record->size);
	if (first)
		copy->ttl = first->ttl;
	copy->next = *place;
	*place = copy;
	zone->record_count++;
	return NULL;
}

static bool is_repeated_soa(const struct zone *zone, const uint8_t *owner, const struct record *soa)
{
	const struct record *first = node_records(zone->apex, TYPE_SOA);

	return name_equals(owner, zone->apex->name) && first->size == soa->size &&
	       !memcmp(first->data, soa->data, soa->size);
}

const char *zone_add(struct zone *zone, const uint8_t *owner, const struct record *record)
{
	struct node *node;

	if (!zone->apex && record->type != TYPE_SOA)
		return "the first record must be the SOA";
	/* The output of a zone transfer ends with the SOA again. */
	if (zone->apex && record->type == TYPE_SOA && !is_repeated_soa(zone, owner, record))
		return "a zone has only one SOA";
	if (zone->apex && !name_is_in(owner, zone->apex->name))
		return "the name is outside the zone";
	if (record->type == TYPE_NS && owner[0] == 1 && owner[1] == '*')
		return "a wildcard cannot be delegated";
	node = make_node(zone, owner);
	if (!node)
		return NO_MEMORY;
	if (!zone->apex)
		zone->apex = node;
	for (; !name_equals(owner, zone->apex->name); owner = name_parent(owner))
		if (!make_node(zone, owner))
			return NO_MEMORY;
	return add_to_node(zone, node, record);
}

/* The encloser is some name's parent, so it has room for one more label. */
static const struct node *wildcard_of(const struct zone *zone, const struct node *encloser)
{
	uint8_t name[NAME_SIZE] = { 1, '*' };

	memcpy(name + 2, encloser->name, name_size(encloser->name));
	return zone_find(zone, name);
}

enum match zone_match(const struct zone *zone, const uint8_t *name, const struct node **node)
{
	const uint8_t *apex = name + name_size(name) - name_size(zone->apex->name);
	const uint8_t *steps[NAME_SIZE / 2];
	size_t count = 0;

	for (; name < apex; name = name_parent(name))
		steps[count++] = name;
	for (*node = zone->apex; count--;) {
		const struct node *child = zone_find(zone, steps[count]);

		if (!child) {
			*node = wildcard_of(zone, *node);
			return *node ? MATCH_NODE : MATCH_NONE;
		}
		*node = child;
		if (node_records(child, TYPE_NS))
			return MATCH_DELEGATION;
	}
	return MATCH_NODE;
}
