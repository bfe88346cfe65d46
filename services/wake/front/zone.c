// SPDX-License-Identifier: BSD-2-Clause
#include <ldns/ldns.h>
#include <sys/param.h>

#include "zone.h"

/* A cached address is as good as a fresh one, since its first packet starts the guest too. */
#define TTL_MAX 60
#define EDNS_BAD_VERSION 1 /* in the upper bits of the code */

struct zone {
	const struct catalog *catalog;
	ldns_rdf *origin;
	ldns_rr *soa, *ns;
	uint32_t ttl;
	struct in_addr own_address; /* or 0 */
};

static ldns_rr *parse_record(const struct zone *zone, const char *text)
{
	ldns_rr *record = NULL;

	ldns_rr_new_frm_str(&record, text, zone->ttl, zone->origin, NULL);
	return record;
}

struct zone *zone_new(const struct options *options, const struct catalog *catalog)
{
	struct zone *zone = calloc(1, sizeof(*zone));
	char soa[64];

	if (!zone)
		return NULL;
	zone->catalog = catalog;
	zone->ttl = MIN(options->idle_s, TTL_MAX);
	if (options->address.any.sa_family == AF_INET)
		zone->own_address = options->address.v4.sin_addr;
	snprintf(soa, sizeof(soa), "@ IN SOA @ hostmaster 1 3600 600 86400 %u", zone->ttl);
	zone->origin = ldns_dname_new_frm_str(options->zone);
	if (zone->origin) {
		zone->soa = parse_record(zone, soa);
		zone->ns = parse_record(zone, "@ IN NS @");
	}
	if (zone->soa && zone->ns)
		return zone;
	zone_free(zone);
	return NULL;
}

void zone_free(struct zone *zone)
{
	ldns_rr_free(zone->soa);
	ldns_rr_free(zone->ns);
	ldns_rdf_deep_free(zone->origin);
	free(zone);
}

/* This takes the record, which is NULL if there was no memory for it. */
static void push(ldns_pkt *reply, ldns_pkt_section section, ldns_rr *record)
{
	if (record && ldns_pkt_push_rr(reply, section, record))
		return;
	ldns_rr_free(record);
	ldns_pkt_set_rcode(reply, LDNS_RCODE_SERVFAIL);
}

static ldns_rr *address_record(const struct zone *zone, const ldns_rr *question,
			       struct in_addr address)
{
	ldns_rdf *value = ldns_rdf_new_frm_data(LDNS_RDF_TYPE_A, sizeof(address), &address);
	ldns_rr *record = ldns_rr_clone(question);

	if (!value || !record || !ldns_rr_push_rdf(record, value)) {
		ldns_rdf_deep_free(value);
		ldns_rr_free(record);
		return NULL;
	}
	ldns_rr_set_question(record, false);
	ldns_rr_set_type(record, LDNS_RR_TYPE_A);
	ldns_rr_set_ttl(record, zone->ttl);
	return record;
}

static void answer_apex(const struct zone *zone, const ldns_rr *question, ldns_pkt *reply)
{
	ldns_rr_type type = ldns_rr_get_type(question);

	if (type == LDNS_RR_TYPE_SOA || type == LDNS_RR_TYPE_ANY)
		push(reply, LDNS_SECTION_ANSWER, ldns_rr_clone(zone->soa));
	else if (type == LDNS_RR_TYPE_NS)
		push(reply, LDNS_SECTION_ANSWER, ldns_rr_clone(zone->ns));
	else if (type == LDNS_RR_TYPE_A && zone->own_address.s_addr)
		push(reply, LDNS_SECTION_ANSWER, address_record(zone, question, zone->own_address));
}

static const struct listing *find_service(const struct zone *zone, const ldns_rdf *name)
{
	const uint8_t *wire = ldns_rdf_data(name);
	char label[LDNS_MAX_LABELLEN + 1] = "";

	if (wire[0] >= sizeof(label) ||
	    ldns_rdf_size(name) != 1 + wire[0] + ldns_rdf_size(zone->origin))
		return NULL;
	memcpy(label, wire + 1, wire[0]);
	return strlen(label) == wire[0] ? catalog_by_name(zone->catalog, label) : NULL;
}

static void answer_service(const struct zone *zone, const ldns_rr *question, ldns_pkt *reply,
			   const struct listing **wanted)
{
	const struct listing *entry = find_service(zone, ldns_rr_owner(question));
	ldns_rr_type type = ldns_rr_get_type(question);

	if (!entry) {
		ldns_pkt_set_rcode(reply, LDNS_RCODE_NXDOMAIN);
	} else if (!wanted) {
		ldns_pkt_set_rcode(reply, LDNS_RCODE_SERVFAIL);
	} else if (entry->tap && (type == LDNS_RR_TYPE_A || type == LDNS_RR_TYPE_ANY)) {
		push(reply, LDNS_SECTION_ANSWER, address_record(zone, question, entry->address));
		*wanted = entry;
	}
}

static void answer(const struct zone *zone, const ldns_rr *question, ldns_pkt *reply,
		   const struct listing **wanted)
{
	const ldns_rdf *name = ldns_rr_owner(question);
	bool is_apex = !ldns_dname_compare(name, zone->origin);
	ldns_rr_type type = ldns_rr_get_type(question);

	if (ldns_rr_get_class(question) != LDNS_RR_CLASS_IN || type == LDNS_RR_TYPE_AXFR ||
	    type == LDNS_RR_TYPE_IXFR ||
	    !(is_apex || ldns_dname_is_subdomain(name, zone->origin))) {
		ldns_pkt_set_rcode(reply, LDNS_RCODE_REFUSED);
		return;
	}
	if (is_apex)
		answer_apex(zone, question, reply);
	else
		answer_service(zone, question, reply, wanted);
	if (ldns_pkt_get_rcode(reply) == LDNS_RCODE_SERVFAIL)
		return;
	ldns_pkt_set_aa(reply, true);
	if (!ldns_pkt_ancount(reply))
		push(reply, LDNS_SECTION_AUTHORITY, ldns_rr_clone(zone->soa));
}

static void fill_reply(const struct zone *zone, const ldns_pkt *query, ldns_pkt *reply,
		       const struct listing **wanted)
{
	const ldns_rr *question = ldns_rr_list_rr(ldns_pkt_question(query), 0);

	ldns_pkt_set_id(reply, ldns_pkt_id(query));
	ldns_pkt_set_qr(reply, true);
	ldns_pkt_set_rd(reply, ldns_pkt_rd(query));
	ldns_pkt_set_opcode(reply, ldns_pkt_get_opcode(query));
	push(reply, LDNS_SECTION_QUESTION, ldns_rr_clone(question));
	if (ldns_pkt_edns(query))
		ldns_pkt_set_edns_udp_size(reply, DNS_MESSAGE_MAX);
	if (ldns_pkt_get_opcode(query) != LDNS_PACKET_QUERY)
		ldns_pkt_set_rcode(reply, LDNS_RCODE_NOTIMPL);
	else if (ldns_pkt_edns_version(query))
		ldns_pkt_set_edns_extended_rcode(reply, EDNS_BAD_VERSION);
	else
		answer(zone, question, reply, wanted);
}

/* So ldns sees one question, and at most one record beside it. */
static bool is_plain_query(const struct dns_message *query)
{
	const uint8_t *header = query->bytes;

	return query->size > LDNS_HEADER_SIZE && !LDNS_QR_WIRE(header) &&
	       LDNS_QDCOUNT(header) == 1 &&
	       LDNS_ANCOUNT(header) + LDNS_NSCOUNT(header) + LDNS_ARCOUNT(header) <= 1;
}

bool zone_answer(const struct zone *zone, const struct dns_message *query,
		 struct dns_message *reply, const struct listing **wanted)
{
	ldns_pkt *asked = NULL, *told = ldns_pkt_new();
	uint8_t *wire = NULL;
	bool is_done = false;

	if (wanted)
		*wanted = NULL;
	if (told && is_plain_query(query) &&
	    ldns_wire2pkt(&asked, query->bytes, query->size) == LDNS_STATUS_OK) {
		fill_reply(zone, asked, told, wanted);
		is_done = ldns_pkt2wire(&wire, told, &reply->size) == LDNS_STATUS_OK &&
			  reply->size <= sizeof(reply->bytes);
	}
	if (is_done)
		memcpy(reply->bytes, wire, reply->size);
	free(wire);
	ldns_pkt_free(asked);
	ldns_pkt_free(told);
	return is_done;
}
