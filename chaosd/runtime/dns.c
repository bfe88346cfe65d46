// SPDX-License-Identifier: BSD-2-Clause
#include "dns.h"

#include <string.h>

#define EDNS_BAD_VERSION 1 /* in the upper bits of the code */

ldns_pkt *dns_read_query(const uint8_t *bytes, size_t size)
{
	ldns_pkt *query = NULL;

	if (size <= LDNS_HEADER_SIZE || LDNS_QR_WIRE(bytes) || LDNS_QDCOUNT(bytes) != 1 ||
	    LDNS_ANCOUNT(bytes) + LDNS_NSCOUNT(bytes) + LDNS_ARCOUNT(bytes) > 1)
		return NULL;
	return ldns_wire2pkt(&query, bytes, size) == LDNS_STATUS_OK ? query : NULL;
}

void dns_add(ldns_pkt *reply, ldns_pkt_section section, ldns_rr *record)
{
	if (record && ldns_pkt_push_rr(reply, section, record))
		return;
	ldns_rr_free(record);
	ldns_pkt_set_rcode(reply, LDNS_RCODE_SERVFAIL);
}

bool dns_begin_reply(ldns_pkt *reply, const ldns_pkt *query, uint16_t size)
{
	const ldns_rr *question = dns_question(query);
	ldns_rr_type type = ldns_rr_get_type(question);

	ldns_pkt_set_id(reply, ldns_pkt_id(query));
	ldns_pkt_set_qr(reply, true);
	ldns_pkt_set_rd(reply, ldns_pkt_rd(query));
	ldns_pkt_set_opcode(reply, ldns_pkt_get_opcode(query));
	dns_add(reply, LDNS_SECTION_QUESTION, ldns_rr_clone(question));
	if (ldns_pkt_edns(query))
		ldns_pkt_set_edns_udp_size(reply, size);
	if (ldns_pkt_get_opcode(query) != LDNS_PACKET_QUERY)
		ldns_pkt_set_rcode(reply, LDNS_RCODE_NOTIMPL);
	else if (ldns_pkt_edns_version(query))
		ldns_pkt_set_edns_extended_rcode(reply, EDNS_BAD_VERSION);
	else if (ldns_rr_get_class(question) != LDNS_RR_CLASS_IN || type == LDNS_RR_TYPE_AXFR ||
		 type == LDNS_RR_TYPE_IXFR)
		ldns_pkt_set_rcode(reply, LDNS_RCODE_REFUSED);
	else
		return ldns_pkt_qdcount(reply);
	return false;
}

void dns_add_answer(ldns_pkt *reply, ldns_rr_type type, uint32_t ttl, ldns_rdf *value)
{
	ldns_rr *record = ldns_rr_clone(dns_question(reply));

	if (value && record && ldns_rr_push_rdf(record, value)) {
		ldns_rr_set_question(record, false);
		ldns_rr_set_type(record, type);
		ldns_rr_set_ttl(record, ttl);
	} else {
		ldns_rdf_deep_free(value);
		ldns_rr_free(take_pointer(record));
	}
	dns_add(reply, LDNS_SECTION_ANSWER, record);
}

size_t dns_write(const ldns_pkt *reply, uint8_t *bytes, size_t room)
{
	cleanup_free uint8_t *wire = NULL;
	size_t size;

	if (ldns_pkt2wire(&wire, reply, &size) != LDNS_STATUS_OK || size > room)
		return 0;
	memcpy(bytes, wire, size);
	return size;
}
