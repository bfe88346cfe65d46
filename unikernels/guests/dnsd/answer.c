// SPDX-License-Identifier: BSD-2-Clause
/* RFC 1034's algorithm, with the wildcards of RFC 4592 and the negative answers of RFC 2308. */
#include "answer.h"

#include "query.h"
#include "writer.h"

#define PLAIN_UDP_SIZE 512
#define OPT_SIZE 11
#define MAX_ALIASES 16
#define RCODE_BITS 4

enum section {
	QUESTION,
	ANSWER,
	AUTHORITY,
	ADDITIONAL,
	SECTIONS
};

struct answer {
	const struct zone *zone;
	uint16_t flags, counts[SECTIONS];
	struct writer writer;
};

static const struct record *next_in_set(const struct record *record)
{
	return record->next && record->next->type == record->type ? record->next : NULL;
}

static void add_set(struct answer *answer, enum section section, const uint8_t *owner,
		    const struct record *first)
{
	for (const struct record *record = first; record; record = next_in_set(record)) {
		write_record(&answer->writer, owner, record, record->ttl);
		answer->counts[section]++;
	}
}

static const uint8_t *host_of(const struct record *record)
{
	if (record->type == TYPE_NS)
		return record->data;
	if (record->type == TYPE_MX)
		return record->data + 2;
	return record->type == TYPE_SRV ? record->data + 6 : NULL;
}

/* What lies below a delegation is only glue, which no record but an NS brings along. */
static const struct node *host_node(const struct zone *zone, const struct record *record)
{
	const struct node *node = zone_find(zone, host_of(record)), *cut;

	if (node && record->type != TYPE_NS && zone_match(zone, node->name, &cut) != MATCH_NODE)
		return NULL;
	return node;
}

static bool repeats_a_host(const struct record *first, const struct record *record)
{
	while (!name_equals(host_of(first), host_of(record)))
		first = first->next;
	return first != record;
}

/* Addresses that do not fit are left out, unless a referral is useless without them. */
static void add_addresses(struct answer *answer, const struct record *first, const uint8_t *cut)
{
	struct writer *writer = &answer->writer;

	for (const struct record *record = first; record; record = next_in_set(record)) {
		uint16_t count = answer->counts[ADDITIONAL];
		size_t size = writer->size;
		const struct node *node;

		if (writer->overflowed || !host_of(record))
			return;
		node = host_node(answer->zone, record);
		if (!node || repeats_a_host(first, record))
			continue;
		add_set(answer, ADDITIONAL, node->name, node_records(node, TYPE_A));
		add_set(answer, ADDITIONAL, node->name, node_records(node, TYPE_AAAA));
		if (writer->overflowed && !(cut && name_is_in(node->name, cut))) {
			writer_rewind(writer, size);
			answer->counts[ADDITIONAL] = count;
		}
	}
}

static enum rcode deny(struct answer *answer, enum rcode rcode)
{
	const struct record *soa = node_records(answer->zone->apex, TYPE_SOA);
	uint32_t ttl = soa_minimum(soa) < soa->ttl ? soa_minimum(soa) : soa->ttl;

	write_record(&answer->writer, answer->zone->apex->name, soa, ttl);
	answer->counts[AUTHORITY]++;
	return rcode;
}

static enum rcode refer(struct answer *answer, const struct node *cut)
{
	const struct record *servers = node_records(cut, TYPE_NS);

	if (!answer->counts[ANSWER])
		answer->flags &= ~FLAG_AUTHORITATIVE;
	add_set(answer, AUTHORITY, cut->name, servers);
	add_addresses(answer, servers, cut->name);
	return RCODE_NOERROR;
}

static bool is_among(const uint8_t *name, const uint8_t *const *names, size_t count)
{
	while (count--)
		if (name_equals(name, names[count]))
			return true;
	return false;
}

static enum rcode resolve(struct answer *answer, const uint8_t *name, uint16_t type)
{
	const uint8_t *aliases[MAX_ALIASES];
	size_t count = 0;

	answer->flags |= FLAG_AUTHORITATIVE;
	do {
		const struct record *records;
		const struct node *node;
		enum match match = zone_match(answer->zone, name, &node);

		if (match == MATCH_NONE)
			return deny(answer, RCODE_NXDOMAIN);
		/* A DS record belongs to the parent's side of a delegation. */
		if (match == MATCH_DELEGATION &&
		    !(type == TYPE_DS && name_equals(name, node->name)))
			return refer(answer, node);
		/* One set is enough for ANY, says RFC 8482. */
		records = type == TYPE_ANY ? node->records : node_records(node, type);
		if (records) {
			add_set(answer, ANSWER, name, records);
			add_addresses(answer, records, NULL);
			break;
		}
		records = node_records(node, TYPE_CNAME);
		if (!records)
			return deny(answer, RCODE_NOERROR);
		add_set(answer, ANSWER, name, records);
		aliases[count++] = name;
		name = records->data;
	} while (count < MAX_ALIASES && name_is_in(name, answer->zone->apex->name) &&
		 !is_among(name, aliases, count));
	return RCODE_NOERROR;
}

static enum rcode decide(struct answer *answer, const struct query *query)
{
	if (query->refusal)
		return query->refusal;
	if ((query->class != CLASS_IN && query->class != CLASS_ANY) || query->type == TYPE_AXFR ||
	    query->type == TYPE_IXFR || !name_is_in(query->name, answer->zone->apex->name))
		return RCODE_REFUSED;
	return resolve(answer, query->name, query->type);
}

static size_t size_limit(const struct query *query, bool over_tcp)
{
	if (over_tcp)
		return ANSWER_MAX_TCP;
	if (query->edns_size < PLAIN_UDP_SIZE)
		return PLAIN_UDP_SIZE;
	return query->edns_size < ANSWER_MAX_UDP ? query->edns_size : ANSWER_MAX_UDP;
}

static void add_opt(struct answer *answer, const struct query *query, enum rcode rcode)
{
	struct writer *writer = &answer->writer;

	writer->limit += OPT_SIZE;
	write_name(writer, (const uint8_t *)"");
	write_u16(writer, TYPE_OPT);
	write_u16(writer, ANSWER_MAX_UDP);
	write_u16(writer, rcode >> RCODE_BITS << 8);
	write_u16(writer, query->edns_flags & EDNS_DNSSEC_OK);
	write_u16(writer, 0);
	answer->counts[ADDITIONAL]++;
}

size_t answer_query(const struct zone *zone, const uint8_t *message, size_t size, bool over_tcp,
		    uint8_t *reply)
{
	struct answer answer;
	struct writer *writer = &answer.writer;
	struct query query;
	enum rcode rcode;

	if (!query_read(&query, message, size))
		return 0;
	memset(&answer, 0, offsetof(struct answer, writer));
	answer.zone = zone;
	answer.flags =
		query.flags & (FLAG_OPCODE | FLAG_RECURSION_DESIRED | FLAG_CHECKING_DISABLED);
	writer_start(writer, reply, size_limit(&query, over_tcp) - (query.has_edns ? OPT_SIZE : 0));
	writer->size = HEADER_SIZE;
	if (query.name) {
		write_name(writer, query.name);
		write_u16(writer, query.type);
		write_u16(writer, query.class);
		answer.counts[QUESTION] = 1;
	}
	size = writer->size;
	rcode = decide(&answer, &query);
	if (writer->overflowed) {
		writer_rewind(writer, size);
		answer.counts[ANSWER] = answer.counts[AUTHORITY] = answer.counts[ADDITIONAL] = 0;
		answer.flags |= FLAG_TRUNCATED;
	}
	if (query.has_edns)
		add_opt(&answer, &query, rcode);

	size = writer->size;
	writer_rewind(writer, 0);
	write_u16(writer, query.id);
	write_u16(writer, FLAG_RESPONSE | answer.flags | (rcode & ((1 << RCODE_BITS) - 1)));
	for (int i = 0; i < SECTIONS; i++)
		write_u16(writer, answer.counts[i]);
	return size;
}
