// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: an answer that the zone does not give, a reply that a resolver cannot read,
 * or a bad zone that is served. The C library's resolver reads every reply.
 */
#include <arpa/inet.h>
#include <arpa/nameser.h>

#include "guests/dnsd/answer.h"
#include "guests/dnsd/master.h"
#include "mutate.h"
#include "unit.h"

#define START "$ORIGIN z.\n@ 60 SOA ns me 1 2 3 4 5\n NS ns\n"
#define SIXTY "012345678901234567890123456789012345678901234567890123456789"
#define LONG_TEXT "\"" SIXTY SIXTY SIXTY SIXTY "\" "

static const char good_zone[] =
	"; a comment\r\n$ORIGIN z.\r\n$TTL 1h30m\n"
	"@ IN SOA ns.z. me ( 1 ; (serial\n 2 3\n 1w 5m )\n"
	"\tNS ns\n  MX 10 mail\n  MX 20 mail\n  MX 30 ns.sub\n\n"
	"ns 7 IN A 192.0.2.1\n IN 8 A 192.0.2.2\nNS A 192.0.2.1\n"
	"mail AAAA 2001:db8::25\n"
	"www CNAME web\nweb CNAME ns\nout CNAME example.org.\nlost CNAME none\n"
	"loop CNAME pool\npool CNAME loop\nto-sub CNAME a.sub\n"
	"*.wild TXT \"a;b\" c\\\"d \"\\065\"\nown.wild A 192.0.2.3\nx.empty.wild A 192.0.2.4\n"
	"*.alias CNAME mail\n"
	"sub NS ns.sub\n NS ns.example.org.\n DS 1 2 3 ab CD\nns.sub A 192.0.2.5\n"
	"dot\\.ted PTR @\ncaa CAA 0 issue \"ca\"\nodd TYPE999 \\# 2 0102\n"
	"big TXT " LONG_TEXT LONG_TEXT LONG_TEXT "\n"
	"huge TXT " LONG_TEXT LONG_TEXT LONG_TEXT LONG_TEXT LONG_TEXT LONG_TEXT "\n"
	"$ORIGIN _tcp\n_s SRV 1 2 3 mail.z.";

static struct zone zone;
static uint8_t reply[ANSWER_MAX_TCP];

static size_t make_query(uint8_t *query, const char *name, uint16_t type, uint16_t edns_size)
{
	uint8_t header[] = { 0x12, 0x34, 1, 0, 0, 1, 0, 0, 0, 0, 0, !!edns_size };
	uint8_t rest[] = { type >> 8, type, 0, 1, 0, 0, TYPE_OPT, edns_size >> 8,
			   edns_size, 0,    0, 0, 0, 0, 0 };
	size_t size = sizeof(header);

	memcpy(query, header, size);
	assert_true(ns_name_pton(name, query + size, NAME_SIZE) >= 0);
	size += name_size(query + size);
	memcpy(query + size, rest, sizeof(rest));
	return size + (edns_size ? sizeof(rest) : 4);
}

static void print_data(FILE *out, const ns_msg *message, const ns_rr *record)
{
	const uint8_t *data = record->rdata;
	char text[NS_MAXDNAME];

	if (record->type == TYPE_A || record->type == TYPE_AAAA) {
		fputs(inet_ntop(record->type == TYPE_A ? AF_INET : AF_INET6, data, text, 64), out);
	} else if (record->type == TYPE_NS || record->type == TYPE_CNAME ||
		   record->type == TYPE_MX || record->type == TYPE_SOA ||
		   record->type == ns_t_ptr) {
		data += record->type == TYPE_MX ? 2 : 0;
		assert_true(ns_name_uncompress(message->_msg, message->_eom, data, text,
					       sizeof(text)) > 0);
		fputs(text, out);
	} else {
		for (int i = 0; i < record->rdlength && record->rdlength < 32; i++)
			fprintf(out, data[i] > ' ' && data[i] <= '~' ? "%c" : "<%x>", data[i]);
	}
}

/* "RCODE FLAGS | ANSWERS | AUTHORITY | ADDITIONAL", and a record is "NAME/TYPE/TTL=DATA". */
static const char *describe(size_t size)
{
	static char text[4096];
	FILE *out = fmemopen(text, sizeof(text), "w");
	ns_msg message;
	ns_rr record;

	assert_int_equal(ns_initparse(reply, size, &message), 0);
	fprintf(out, "%d%s%s", ns_msg_getflag(message, ns_f_rcode),
		ns_msg_getflag(message, ns_f_aa) ? " aa" : "",
		ns_msg_getflag(message, ns_f_tc) ? " tc" : "");
	for (ns_sect section = ns_s_an; section <= ns_s_ar; section++) {
		fputs(" |", out);
		for (int i = 0; i < ns_msg_count(message, section); i++) {
			assert_int_equal(ns_parserr(&message, section, i, &record), 0);
			fprintf(out, " %s/%d", record.name, record.type);
			if (record.ttl != 5400)
				fprintf(out, "/%u", record.ttl);
			fputc('=', out);
			print_data(out, &message, &record);
		}
	}
	fclose(out);
	return text;
}

static const char *ask(const struct zone *asked, const char *name, uint16_t type,
		       uint16_t edns_size, bool over_tcp)
{
	uint8_t query[512];
	size_t size = make_query(query, name, type, edns_size);

	return describe(answer_query(asked, query, size, over_tcp, reply));
}

#define NS_ADDRESSES " ns.z/1/7=192.0.2.1 ns.z/1/7=192.0.2.2"
#define SOA " | z/6/300=ns.z |"
#define REFERRAL " | sub.z/2=ns.sub.z sub.z/2=ns.example.org | ns.sub.z/1=192.0.2.5"

static void answers_follow_the_zone(void **state UNUSED)
{
	static const struct {
		const char *name;
		uint16_t type;
		const char *wanted;
	} cases[] = {
		{ "ns.z", TYPE_A, "0 aa |" NS_ADDRESSES " | |" },
		{ "MaIl.Z", TYPE_AAAA, "0 aa | MaIl.Z/28=2001:db8::25 | |" },
		{ "z", TYPE_NS, "0 aa | z/2=ns.z | |" NS_ADDRESSES },
		{ "z", TYPE_MX,
		  "0 aa | z/15=mail.z z/15=mail.z z/15=ns.sub.z | | mail.z/28=2001:db8::25" },
		{ "_s._tcp.z", TYPE_SRV,
		  "0 aa | _s._tcp.z/33=<0><1><0><2><0><3><4>mail<1>z<0> | | mail.z/28=2001:db8::25" },
		{ "dot\\.ted.z", ns_t_ptr, "0 aa | dot\\.ted.z/12=z | |" },
		{ "caa.z", TYPE_ANY, "0 aa | caa.z/257=<0><5>issueca | |" },
		{ "odd.z", 999, "0 aa | odd.z/999=<1><2> | |" },
		{ "none.z", TYPE_A, "3 aa |" SOA },
		{ "ted.z", TYPE_A, "3 aa |" SOA },
		{ "ns.z", TYPE_AAAA, "0 aa |" SOA },
		{ "_tcp.z", TYPE_ANY, "0 aa |" SOA },
		{ "www.z", TYPE_A, "0 aa | www.z/5=web.z web.z/5=ns.z" NS_ADDRESSES " | |" },
		{ "www.z", TYPE_CNAME, "0 aa | www.z/5=web.z | |" },
		{ "web.z", TYPE_MX, "0 aa | web.z/5=ns.z" SOA },
		{ "out.z", TYPE_A, "0 aa | out.z/5=example.org | |" },
		{ "lost.z", TYPE_A, "3 aa | lost.z/5=none.z" SOA },
		{ "loop.z", TYPE_A, "0 aa | loop.z/5=pool.z pool.z/5=loop.z | |" },
		{ "a.b.wild.z", ns_t_txt, "0 aa | a.b.wild.z/16=<3>a;b<3>c\"d<1>A | |" },
		{ "a.wild.z", TYPE_A, "0 aa |" SOA },
		{ "own.wild.z", ns_t_txt, "0 aa |" SOA },
		{ "empty.wild.z", ns_t_txt, "0 aa |" SOA },
		{ "y.empty.wild.z", ns_t_txt, "3 aa |" SOA },
		{ "a.alias.z", TYPE_AAAA, "0 aa | a.alias.z/5=mail.z mail.z/28=2001:db8::25 | |" },
		{ "sub.z", TYPE_NS, "0 |" REFERRAL },
		{ "ns.sub.z", TYPE_A, "0 |" REFERRAL },
		{ "a.sub.z", TYPE_DS, "0 |" REFERRAL },
		{ "to-sub.z", TYPE_A, "0 aa | to-sub.z/5=a.sub.z" REFERRAL },
		{ "sub.z", TYPE_DS, "0 aa | sub.z/43=<0><1><2><3><ab><cd> | |" },
		{ "example.org", TYPE_A, "5 | | |" },
		{ "a\\001z", TYPE_A, "5 | | |" },
		{ ".", TYPE_NS, "5 | | |" },
		{ "z", TYPE_AXFR, "5 | | |" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_string_equal(ask(&zone, cases[i].name, cases[i].type, 0, false),
				    cases[i].wanted);
}

static void what_does_not_fit_is_truncated(void **state UNUSED)
{
	assert_string_equal(ask(&zone, "big.z", ns_t_txt, 0, false), "0 aa tc | | |");
	/* 12 of header, 11 of question, 735 of answer and 11 of EDNS. */
	assert_string_equal(ask(&zone, "big.z", ns_t_txt, 768, false), "0 aa tc | | | /41/0=");
	assert_string_equal(ask(&zone, "big.z", ns_t_txt, 769, false),
			    "0 aa | big.z/16= | | /41/0=");
	assert_string_equal(ask(&zone, "huge.z", ns_t_txt, 4096, false), "0 aa tc | | | /41/0=");
	assert_string_equal(ask(&zone, "huge.z", ns_t_txt, 0, true), "0 aa | huge.z/16= | |");
}

static void only_glue_is_worth_truncating_for(void **state UNUSED)
{
	char text[4096] = START "sub NS ns.sub\nother NS ns.sub\n";
	struct fault fault;
	struct zone crowded;

	for (int i = 0; i < 40; i++)
		sprintf(text + strlen(text), "ns.sub A 192.0.2.%d\n", i);
	assert_true(master_read(&crowded, span_of(text), NULL, &fault));
	assert_string_equal(ask(&crowded, "sub.z", TYPE_A, 0, false), "0 tc | | |");
	assert_string_equal(ask(&crowded, "other.z", TYPE_A, 0, false),
			    "0 | | other.z/2/60=ns.sub.z |");
	zone_free(&crowded);
}

static void odd_queries_get_their_codes(void **state UNUSED)
{
	static const struct {
		size_t offset;
		uint8_t byte;
		const char *wanted;
	} cases[] = {
		{ 2, 0x28, "4 | | | /41/0=" }, /* an update */
		{ 5, 2, "1 | | |" }, /* two questions */
		{ 11, 2, "1 | | | /41/0=" }, /* a missing record */
		{ 12, 0xc0, "1 | | |" }, /* a pointer */
		{ 18, 3, "5 | | | /41/0=" }, /* class CH */
		{ 25, 1, "0 | | | /41/16777216=" }, /* EDNS 1 */
		{ 26, 0xff, "0 aa |" SOA " /41/32768=" }, /* EDNS flags */
	};
	uint8_t query[512];

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		size_t size = make_query(query, "z", TYPE_A, 512);

		query[cases[i].offset] = cases[i].byte;
		assert_string_equal(describe(answer_query(&zone, query, size, false, reply)),
				    cases[i].wanted);
	}
	assert_int_equal(answer_query(&zone, query, 11, false, reply), 0);
	query[2] = 0x80;
	assert_int_equal(answer_query(&zone, query, 30, false, reply), 0);
}

static void a_bad_zone_gives_its_line_and_fault(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{ "; nothing", "1: the zone has no records" },
		{ "a. A 192.0.2.1", "1: the first record must be the SOA" },
		{ " SOA a. b. 1 2 3 4 5", "1: the first record needs a name" },
		{ "\n@ SOA a. b. 1 2 3 4 5", "2: \"@\": a relative name needs $ORIGIN" },
		{ "\nz. SOA a. b. 1 2 3 4 5\n\n", "2: the zone's own name has no NS record" },
		{ START "@ SOA (ns me\n2 2 3 4 5)", "4: a zone has only one SOA" },
		{ START "a.y. A 192.0.2.1", "4: the name is outside the zone" },
		{ START "a A 192.0.2.256", "4: \"192.0.2.256\": not an IPv4 address" },
		{ START "a MX (\n65536 b)", "5: \"65536\": not a number up to 65535" },
		{ START "a MX 1\nb", "4: a name is missing" },
		{ START "a A 192.0.2.1 x", "4: \"x\": one word too many" },
		{ START "a AA\33A ::", "4: \"AA?A\": unknown type" },
		{ START "a 1x A 192.0.2.1", "4: \"1x\": not a TTL" },
		{ START "$TTL 4000w", "4: \"4000w\": not a TTL" },
		{ START "a CH TXT b", "4: \"CH\": only class IN" },
		{ START "a TYPE41 \\# 0", "4: \"TYPE41\": this type cannot be served" },
		{ START "a TYPE999 \\# 2 01", "4: the data has 1 bytes, not 2" },
		{ START "a SSHFP 1 1 abc", "4: \"abc\": not a run of hex bytes" },
		{ START "$INCLUDE b", "4: \"$INCLUDE\": only $ORIGIN and $TTL" },
		{ START "a TXT ( b\n\n", "4: \"(\" is never closed" },
		{ START "a TXT b )", "4: \")\" without \"(\"" },
		{ START "a TXT \"b\nc\"", "4: a quotation mark is never closed" },
		{ START "a TXT \\256", "4: \"\\256\": bad escape" },
		{ START "a TXT " SIXTY SIXTY SIXTY SIXTY SIXTY,
		  "4: \"" SIXTY "0123...\": a string is" },
		{ START "a..b TXT c", "4: \"a..b\": the name has an empty label" },
		{ START SIXTY "0123 TXT c", "4: \"" SIXTY "0123\": a label is longer" },
		{ START SIXTY "." SIXTY "." SIXTY "." SIXTY ".01234567 TXT c",
		  "4: \"" SIXTY ".012...\": the name is longer" },
		{ START "a CNAME b\na TXT c", "5: a name with a CNAME can have no other record" },
		{ START "@ CNAME b", "4: a name with a CNAME" },
		{ START "* NS b", "4: a wildcard cannot be delegated" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct fault fault;
		struct zone bad;
		char got[256];

		assert_false(master_read(&bad, span_of(cases[i][0]), NULL, &fault));
		zone_free(&bad);
		snprintf(got, sizeof(got), "%u: %s", fault.line, fault.text);
		got[strlen(cases[i][1])] = '\0';
		assert_string_equal(got, cases[i][1]);
	}
}

static void ipv6_addresses_read_as_the_c_library_reads_them(void **state UNUSED)
{
	static const char *const parts[] = { "1:", "1:", "fe80:", "aB:",     ":",
					     ":",  "2",	 "g",	  "1.2.3.4", "1:2:3:" };
	unsigned int seed = 1, valid = 0;

	for (int round = 0; round < 20000; round++) {
		char text[256] = START "@ AAAA ", *address = text + strlen(text), *end = address;
		uint8_t wanted[16];
		struct fault fault;
		struct zone read;
		bool is_valid;

		for (int count = 1 + rand_r(&seed) % 8; count; count--)
			end = stpcpy(end, parts[rand_r(&seed) % COUNT_OF(parts)]);
		is_valid = inet_pton(AF_INET6, address, wanted);
		if (master_read(&read, span_of(text), NULL, &fault) != is_valid)
			fail_msg("%s", address);
		if (is_valid)
			assert_memory_equal(node_records(read.apex, TYPE_AAAA)->data, wanted, 16);
		valid += is_valid;
		zone_free(&read);
	}
	assert_true(valid > 200);
}

static const char *const some_names[] = {
	"z", "www.z", "a.wild.z", "a.sub.z", "_s._tcp.z", "big.z"
};
static const uint16_t some_types[] = { TYPE_A, TYPE_MX, TYPE_SOA, TYPE_ANY, ns_t_txt };

static void damaged_queries_get_sound_replies(void **state UNUSED)
{
	unsigned int seed = 1;
	uint8_t query[512];

	for (int i = 0; i < 50000; i++) {
		size_t size = make_query(query, some_names[i % 6], some_types[i % 5], i % 7 * 200);
		char *copy = mutated(query, &size, &seed);

		size = answer_query(&zone, (uint8_t *)copy, size, false, reply);
		assert_true(size <= ANSWER_MAX_UDP);
		if (size)
			describe(size);
		free(copy);
	}
}

static void damaged_zones_are_refused_or_served_soundly(void **state UNUSED)
{
	unsigned int seed = 1, served = 0;

	for (int round = 0; round < 5000; round++) {
		size_t size = strlen(good_zone);
		char *copy = mutated(good_zone, &size, &seed);
		struct fault fault;
		struct zone read;

		if (master_read(&read, (struct span){ copy, (int)size }, NULL, &fault)) {
			for (int i = 0; i < 30; i++)
				ask(&read, some_names[i % 6], some_types[i % 5], 0, false);
			served++;
		} else {
			assert_true(fault.line >= 1 && fault.text[0]);
		}
		zone_free(&read);
		free(copy);
	}
	assert_in_range(served, 100, 4900);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(answers_follow_the_zone),
		cmocka_unit_test(what_does_not_fit_is_truncated),
		cmocka_unit_test(only_glue_is_worth_truncating_for),
		cmocka_unit_test(odd_queries_get_their_codes),
		cmocka_unit_test(a_bad_zone_gives_its_line_and_fault),
		cmocka_unit_test(ipv6_addresses_read_as_the_c_library_reads_them),
		cmocka_unit_test(damaged_queries_get_sound_replies),
		cmocka_unit_test(damaged_zones_are_refused_or_served_soundly),
	};
	struct fault fault;

	if (!master_read(&zone, span_of(good_zone), NULL, &fault)) {
		fprintf(stderr, "line %u: %s\n", fault.line, fault.text);
		return EXIT_FAILURE;
	}
	return cmocka_run_group_tests(tests, NULL, NULL);
}
