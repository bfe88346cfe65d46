// SPDX-License-Identifier: BSD-2-Clause
/* From a query to a question, and from its finding to a reply. */
#include <ctype.h>
#include <string.h>
#include <unistd.h>

#include "dns.h"
#include "front.h"

/* A name may be another guest's, or nobody's, a moment later. */
#define TTL 0
#define NIBBLES 32

/* A dot or a NUL within a label becomes a byte that no guest's name has. */
static void read_name(char text[NAME_SIZE], const ldns_rdf *name)
{
	const uint8_t *wire = ldns_rdf_data(name);
	size_t size = ldns_rdf_size(name), next = 1 + wire[0];

	for (size_t i = 1; i + 1 < size && i < NAME_SIZE; i++) {
		if (i == next) {
			next += 1 + wire[i];
			text[i - 1] = '.';
		} else {
			text[i - 1] = (char)(wire[i] && wire[i] != '.' ? tolower(wire[i]) : '/');
		}
	}
}

static struct prefix read_reverse4(const char *name)
{
	char parts[4][4];
	struct prefix address;
	int end = 0;

	sscanf(name, "%3[0-9].%3[0-9].%3[0-9].%3[0-9].in-addr.arpa%n", parts[3], parts[2], parts[1],
	       parts[0], &end);
	if (end && !name[end] &&
	    prefix_parse(&address,
			 formatted("%s.%s.%s.%s", parts[0], parts[1], parts[2], parts[3])))
		return address;
	return (struct prefix){ 0 };
}

static struct prefix read_reverse6(const char *name)
{
	struct prefix address = { AF_INET6, .bits = 128 };

	for (int i = NIBBLES; i--; name += 2) {
		if (!isxdigit((unsigned char)name[0]) || name[1] != '.')
			return (struct prefix){ 0 };
		address.bytes[i / 2] |= ldns_hexdigit_to_int(name[0]) << (i % 2 ? 0 : 4);
	}
	return strcmp(name, "ip6.arpa") != 0 ? (struct prefix){ 0 } : address;
}

static enum interest interest_in(ldns_rr_type type)
{
	if (type == LDNS_RR_TYPE_A || type == LDNS_RR_TYPE_AAAA || type == LDNS_RR_TYPE_ANY)
		return WANTS_ADDRESS;
	if (type == LDNS_RR_TYPE_NS || type == LDNS_RR_TYPE_SOA || type == LDNS_RR_TYPE_DS ||
	    type == LDNS_RR_TYPE_DNSKEY)
		return WANTS_ZONE;
	return WANTS_OTHER;
}

static void ask(const struct asker *asker, const ldns_rr *asked, struct finding *finding)
{
	struct question question = { asker->peer.address, asker->peer.local,
				     .interest = interest_in(ldns_rr_get_type(asked)) };

	read_name(question.name, ldns_rr_owner(asked));
	question.reverse = read_reverse4(question.name);
	if (!question.reverse.family)
		question.reverse = read_reverse6(question.name);
	if (write(front_link, &question, sizeof(question)) < 0 ||
	    read(front_link, finding, sizeof(*finding)) != sizeof(*finding))
		_exit(EXIT_FAILURE);
}

static bool is_asked_for(const ldns_pkt *reply, ldns_rr_type type)
{
	ldns_rr_type asked = ldns_rr_get_type(dns_question(reply));

	return asked == type || asked == LDNS_RR_TYPE_ANY;
}

static void add_records(ldns_pkt *reply, const struct finding *finding)
{
	ldns_rdf *name = NULL;

	if (finding->address.family && is_asked_for(reply, LDNS_RR_TYPE_A))
		dns_add_answer(reply, LDNS_RR_TYPE_A, TTL,
			       ldns_rdf_new_frm_data(LDNS_RDF_TYPE_A, LDNS_IP4ADDRLEN,
						     finding->address.bytes));
	if (finding->address6.family && is_asked_for(reply, LDNS_RR_TYPE_AAAA))
		dns_add_answer(reply, LDNS_RR_TYPE_AAAA, TTL,
			       ldns_rdf_new_frm_data(LDNS_RDF_TYPE_AAAA, LDNS_IP6ADDRLEN,
						     finding->address6.bytes));
	/* A guest's name may be too long for DNS. */
	if (finding->name[0] && is_asked_for(reply, LDNS_RR_TYPE_PTR))
		name = ldns_dname_new_frm_str(finding->name);
	if (name)
		dns_add_answer(reply, LDNS_RR_TYPE_PTR, TTL, name);
}

/* A malformed query has none. */
static void send_packet(const struct asker *asker, ldns_pkt *reply)
{
	uint8_t bytes[LDNS_MIN_BUFLEN];

	if (reply)
		ldns_pkt_set_ra(reply, true);
	reply_to(asker, bytes, reply ? dns_write(reply, bytes, sizeof(bytes)) : 0);
}

static void tell(ldns_pkt *reply, const struct finding *finding)
{
	ldns_pkt_set_aa(reply, finding->verdict != VERDICT_REFUSED);
	if (finding->verdict == VERDICT_FOUND)
		add_records(reply, finding);
	else if (finding->verdict == VERDICT_UNKNOWN)
		ldns_pkt_set_rcode(reply, LDNS_RCODE_NXDOMAIN);
	else
		ldns_pkt_set_rcode(reply, LDNS_RCODE_REFUSED);
}

void query_take(const struct asker *asker, const uint8_t *bytes, size_t size)
{
	cleanup_packet ldns_pkt *query = dns_read_query(bytes, size);
	cleanup_packet ldns_pkt *reply = query ? ldns_pkt_new() : NULL;
	struct finding finding;

	if (reply && dns_begin_reply(reply, query, QUERY_MAX)) {
		ask(asker, dns_question(query), &finding);
		if (finding.verdict == VERDICT_OUTSIDE) {
			forward_query(asker, bytes, size, &finding.upstreams);
			return;
		}
		tell(reply, &finding);
	}
	send_packet(asker, reply);
}

void query_fail(const struct asker *asker, const uint8_t *bytes, size_t size)
{
	cleanup_packet ldns_pkt *query = dns_read_query(bytes, size);
	cleanup_packet ldns_pkt *reply = query ? ldns_pkt_new() : NULL;

	if (reply && dns_begin_reply(reply, query, QUERY_MAX))
		ldns_pkt_set_rcode(reply, LDNS_RCODE_SERVFAIL);
	send_packet(asker, reply);
}
