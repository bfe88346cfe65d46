// SPDX-License-Identifier: BSD-2-Clause
#include "zone.h"

#include <sys/param.h>

#include "dns.h"

/* A cached address is as good as a fresh one, since its first packet starts the guest too. */
#define TTL_MAX 60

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

static void add_address(const struct zone *zone, ldns_pkt *reply, struct in_addr address)
{
	dns_add_answer(reply, LDNS_RR_TYPE_A, zone->ttl,
		       ldns_rdf_new_frm_data(LDNS_RDF_TYPE_A, sizeof(address), &address));
}

static void answer_apex(const struct zone *zone, const ldns_rr *question, ldns_pkt *reply)
{
	ldns_rr_type type = ldns_rr_get_type(question);

	if (type == LDNS_RR_TYPE_SOA || type == LDNS_RR_TYPE_ANY)
		dns_add(reply, LDNS_SECTION_ANSWER, ldns_rr_clone(zone->soa));
	else if (type == LDNS_RR_TYPE_NS)
		dns_add(reply, LDNS_SECTION_ANSWER, ldns_rr_clone(zone->ns));
	else if (type == LDNS_RR_TYPE_A && zone->own_address.s_addr)
		add_address(zone, reply, zone->own_address);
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
		add_address(zone, reply, entry->address);
		*wanted = entry;
	}
}

static void answer(const struct zone *zone, const ldns_rr *question, ldns_pkt *reply,
		   const struct listing **wanted)
{
	const ldns_rdf *name = ldns_rr_owner(question);
	bool is_apex = !ldns_dname_compare(name, zone->origin);

	if (!is_apex && !ldns_dname_is_subdomain(name, zone->origin)) {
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
		dns_add(reply, LDNS_SECTION_AUTHORITY, ldns_rr_clone(zone->soa));
}

bool zone_answer(const struct zone *zone, const struct dns_message *query,
		 struct dns_message *reply, const struct listing **wanted)
{
	cleanup_packet ldns_pkt *asked = dns_read_query(query->bytes, query->size);
	cleanup_packet ldns_pkt *told = ldns_pkt_new();

	if (wanted)
		*wanted = NULL;
	if (!asked || !told)
		return false;
	if (dns_begin_reply(told, asked, DNS_MESSAGE_MAX))
		answer(zone, dns_question(asked), told, wanted);
	reply->size = dns_write(told, reply->bytes, sizeof(reply->bytes));
	return reply->size;
}
