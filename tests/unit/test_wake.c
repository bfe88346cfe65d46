// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: a DNS answer or a frame's meaning that differs from chaos-wake(8). */
#include "unit.h"

#include <ldns/ldns.h>

#include "../../services/wake/front/frame.h"
#include "../../services/wake/front/zone.h"

static struct catalog catalog;
static struct zone *zone;

static int load(UNUSED void **state)
{
	struct options options = { .zone = "lab.test.", .idle_s = 5 };

	options.address.v4 = (struct sockaddr_in){ AF_INET, .sin_addr = { htonl(0xc0000201) } };
	if (catalog_load(&catalog, "tests/fuzz/services"))
		return -1;
	zone = zone_new(&options, &catalog);
	return !zone;
}

static int unload(UNUSED void **state)
{
	zone_free(zone);
	catalog_release(&catalog);
	return 0;
}

/* The reply's code, and its answer or else its authority. */
static void check_reply(ldns_pkt *asked, ldns_pkt_rcode code, const char *record, bool starts)
{
	struct dns_message query, reply;
	const struct listing *wanted;
	ldns_pkt *told;
	uint8_t *wire;
	char *text;

	assert_int_equal(ldns_pkt2wire(&wire, asked, &query.size), LDNS_STATUS_OK);
	memcpy(query.bytes, wire, query.size);
	assert_true(zone_answer(zone, &query, &reply, &wanted));
	assert_int_equal(wanted != NULL, starts);
	assert_int_equal(ldns_wire2pkt(&told, reply.bytes, reply.size), LDNS_STATUS_OK);
	assert_int_equal(ldns_pkt_get_rcode(told), code);
	assert_int_equal(ldns_pkt_aa(told), *record != '\0');
	assert_int_equal(ldns_pkt_edns_extended_rcode(told), ldns_pkt_edns_version(asked));
	text = ldns_rr_list2str(ldns_pkt_ancount(told) ? ldns_pkt_answer(told) :
							 ldns_pkt_authority(told));
	assert_string_equal(text ? text : "", record);
	free(text);
	free(wire);
	ldns_pkt_free(told);
	ldns_pkt_free(asked);
}

static ldns_pkt *question(const char *name, ldns_rr_type type)
{
	return ldns_pkt_query_new(ldns_dname_new_frm_str(name), type, LDNS_RR_CLASS_IN, LDNS_RD);
}

static void only_a_query_for_its_address_starts_a_service(UNUSED void **state)
{
	static const char soa[] =
		"lab.test.\t5\tIN\tSOA\tlab.test. hostmaster.lab.test. 1 3600 600 86400 5\n";
	static const struct {
		const char *name, *record;
		ldns_rr_type type;
		ldns_pkt_rcode code;
	} cases[] = {
		{ "web.lab.test", soa, LDNS_RR_TYPE_AAAA, LDNS_RCODE_NOERROR },
		{ "without-vif.lab.test", soa, LDNS_RR_TYPE_A, LDNS_RCODE_NOERROR },
		{ "www.lab.test", soa, LDNS_RR_TYPE_A, LDNS_RCODE_NXDOMAIN },
		{ "web.web.lab.test", soa, LDNS_RR_TYPE_A, LDNS_RCODE_NXDOMAIN },
		{ "web\\000.lab.test", soa, LDNS_RR_TYPE_A, LDNS_RCODE_NXDOMAIN },
		{ "lab.test", soa, LDNS_RR_TYPE_SOA, LDNS_RCODE_NOERROR },
		{ "lab.test", "lab.test.\t5\tIN\tNS\tlab.test.\n", LDNS_RR_TYPE_NS, 0 },
		{ "lab.test", "lab.test.\t5\tIN\tA\t192.0.2.1\n", LDNS_RR_TYPE_A, 0 },
		{ "lab.test", "", LDNS_RR_TYPE_AXFR, LDNS_RCODE_REFUSED },
		{ "web.xlab.test", "", LDNS_RR_TYPE_A, LDNS_RCODE_REFUSED },
		{ ".", "", LDNS_RR_TYPE_NS, LDNS_RCODE_REFUSED },
	};
	ldns_pkt *asked;

	check_reply(question("Web.LAB.test", LDNS_RR_TYPE_A), LDNS_RCODE_NOERROR,
		    "Web.LAB.test.\t5\tIN\tA\t192.0.2.7\n", true);
	for (size_t i = 0; i < COUNT_OF(cases); i++)
		check_reply(question(cases[i].name, cases[i].type), cases[i].code, cases[i].record,
			    false);
	asked = question("web.lab.test", LDNS_RR_TYPE_A);
	ldns_pkt_set_opcode(asked, LDNS_PACKET_NOTIFY);
	check_reply(asked, LDNS_RCODE_NOTIMPL, "", false);
	asked = question("web.lab.test", LDNS_RR_TYPE_A);
	ldns_pkt_set_edns_udp_size(asked, 1232);
	ldns_pkt_set_edns_version(asked, 1);
	check_reply(asked, LDNS_RCODE_NOERROR, "", false);
}

/* A SYN from port 4000 to the service's port 80, with one byte changed. -1 if it is dropped. */
static int kind_of(size_t at, uint8_t value)
{
	uint8_t frame[54] = { 6,   0, 192, 0,		2,    7,    2,	 0,  0,		  0,
			      0,   1, 8,   0,		0x45, 0,    0,	 40, 0,		  0,
			      0,   0, 64,  IPPROTO_TCP, 0,    0,    192, 0,  2,		  1,
			      192, 0, 2,   7,		0x0f, 0xa0, 0,	 80, [46] = 0x50, 0x02 };
	uint32_t sum = 0;
	struct note note;

	frame[at] = value;
	for (int i = 14; i < 34; i += 2)
		sum += frame[i] << 8 | frame[i + 1];
	sum = ~(sum % UINT16_MAX);
	frame[24] = sum >> 8;
	frame[25] = sum;
	if (frame_read(&catalog, catalog.taps, frame, sizeof(frame), &note) != FRAME_FOR_GUEST)
		return -1;
	assert_int_equal(note.port, note.kind == NOTE_CALL ? 80 : 0);
	return note.kind;
}

static void each_frame_has_its_kind(UNUSED void **state)
{
	assert_int_equal(kind_of(0, 6), NOTE_CALL);
	assert_int_equal(kind_of(47, 0x12), NOTE_ANSWER); /* SYN and ACK */
	assert_int_equal(kind_of(47, 0x04), NOTE_ASIDE); /* RST */
	assert_int_equal(kind_of(22, 1), NOTE_ASIDE); /* a probe */
	assert_int_equal(kind_of(33, 8), NOTE_ASIDE); /* to another address */
	assert_int_equal(kind_of(13, 1), NOTE_ASIDE); /* not IPv4 */
	assert_int_equal(kind_of(5, 8), -1); /* to another MAC address */
	assert_int_equal(kind_of(6, 3), -1); /* from a group */
	assert_int_equal(kind_of(14, 0x65), -1);
	assert_int_equal(kind_of(17, 41), -1); /* longer than the frame */
	assert_int_equal(kind_of(46, 0x60), -1); /* and so is its TCP header */
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_a_query_for_its_address_starts_a_service),
		cmocka_unit_test(each_frame_has_its_kind),
	};

	return cmocka_run_group_tests_name("wake", tests, load, unload);
}
