// SPDX-License-Identifier: BSD-2-Clause
/* It would be wrong if a rule meant something else than it says, or a bad one were accepted. */
#include "unit.h"

#include "guests/firewall/rules.h"

#define IP(a, b, c, d) ((uint32_t)(a) << 24 | (b) << 16 | (c) << 8 | (d))

static struct rules rules;
static char fault[RULE_FAULT_SIZE];

/* From a block of its exact size, so that ASan sees a read past it. */
static bool parse_bytes(const char *text, size_t size)
{
	char *copy = malloc(size ?: 1);
	bool parsed = rules_parse(&rules, (struct span){ memcpy(copy, text, size), size }, fault);

	free(copy);
	return parsed;
}

static bool parse(const char *text)
{
	return parse_bytes(text, strlen(text));
}

static uint32_t line_for(enum side side, enum packet_kind kind, struct tuple tuple)
{
	return rules_match(&rules, side, &(struct packet){ .kind = kind, .tuple = tuple })->line;
}

static void first_match_decides(void **state UNUSED)
{
	const uint32_t far = IP(203, 0, 113, 9), near = IP(192, 0, 2, 7);
	const struct {
		enum side side;
		enum packet_kind kind;
		struct tuple tuple;
		uint32_t line;
	} cases[] = {
		{ OUTSIDE, PACKET_TCP, { IP(10, 128, 0, 0), near, 5, 80, 6 }, 2 },
		{ INSIDE, PACKET_DATAGRAM, { IP(10, 255, 255, 255), near, 5, 80, 17 }, 2 },
		{ OUTSIDE, PACKET_TCP, { IP(10, 127, 255, 255), near, 5, 80, 6 }, 4 },
		{ OUTSIDE, PACKET_TCP, { far, near, 5, 8000, 6 }, 4 },
		{ OUTSIDE, PACKET_TCP, { far, near, 5, 8099, 6 }, 4 },
		{ OUTSIDE, PACKET_TCP, { far, near, 5, 7999, 6 }, 9 },
		{ OUTSIDE, PACKET_TCP, { far, near, 5, 8100, 6 }, 9 },
		{ OUTSIDE, PACKET_TCP, { far, near, 80, 5, 6 }, 9 },
		{ OUTSIDE, PACKET_TCP, { far, near + 1, 5, 80, 6 }, 9 },
		{ INSIDE, PACKET_TCP, { far, near, 5, 80, 6 }, 9 },
		{ OUTSIDE, PACKET_DATAGRAM, { far, near, 5, 80, 17 }, 9 },
		{ INSIDE, PACKET_DATAGRAM, { 0, UINT32_MAX, 68, 67, 17 }, 5 },
		{ INSIDE, PACKET_DATAGRAM, { 0, UINT32_MAX, 69, 67, 17 }, 9 },
		{ OUTSIDE, PACKET_DATAGRAM, { 0, UINT32_MAX, 68, 67, 17 }, 9 },
		{ OUTSIDE, PACKET_PING, { far, near, 1, 1, 1 }, 6 },
		{ OUTSIDE, PACKET_OTHER_ICMP, { far, near, 0, 0, 1 }, 7 },
		{ INSIDE, PACKET_DATAGRAM, { near, far, 0, 0, 47 }, 8 },
		{ INSIDE, PACKET_DATAGRAM, { near, far, 0, 0, 0 }, 9 },
	};

	assert_true(parse("# A comment\n"
			  "deny from 10.128.0.0/9\r\n"
			  "\n"
			  "\tallow in  tcp to 192.0.2.7 port 80,8000-8099# web\n"
			  "allow out udp from any port 68 to 0.0.0.0/0 port 67\n"
			  "allow ping\n"
			  "deny icmp\n"
			  "allow protocol 47\n"
			  "default allow"));
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_int_equal(line_for(cases[i].side, cases[i].kind, cases[i].tuple),
				 cases[i].line);
	assert_true(!rules.list[0].allow && rules.list[1].allow && rules.fallback.allow);
}

static void default_is_to_deny(void **state UNUSED)
{
	assert_true(parse("default allow") && parse(""));
	assert_false(rules.fallback.allow);
}

static void bad_rule_gives_its_line_and_fault(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{ "permit in", "expected \"allow\", \"deny\" or \"default\", not \"permit\"" },
		{ "allow inn", "expected \"in\", \"out\", a protocol, \"from\", \"to\" or the" },
		{ "allow in tpc", "expected a protocol, \"from\", \"to\" or the line's end, not" },
		{ "allow tcp port 80",
		  "expected \"from\", \"to\" or the line's end, not \"port\"" },
		{ "allow to any from any", "expected the line's end, not \"from\"" },
		{ "allow protocol 256", "expected a protocol's number from 0 to 255, not \"256\"" },
		{ "allow from", "or ADDRESS/PREFIX at the end" },
		{ "allow from 1.2.3", "or ADDRESS/PREFIX, not \"1.2.3\"" },
		{ "allow from 1.2.3.256", "not \"1.2.3.256\"" },
		{ "allow from 1.2.3.4.5", "not \"1.2.3.4.5\"" },
		{ "allow from 010.2.3.4", "not \"010.2.3.4\"" },
		{ "allow from 2001:db8::/32", "an IPv4 address" },
		{ "allow from 1.2.3.4/", "a prefix from 0 to 32" },
		{ "allow from 1.2.3.4/33", "a prefix from 0 to 32" },
		{ "allow from 1.2.3.4/24", "no bits set past its prefix" },
		{ "allow to any port 80", "a port needs \"tcp\" or \"udp\"" },
		{ "allow ping to any port 80", "a port needs \"tcp\" or \"udp\"" },
		{ "allow tcp to any port", "80,443,8000-8099 at the end" },
		{ "allow tcp to any port 65536", "ports up to 65535" },
		{ "allow tcp to any port 80, 443", "not \"80,\"" },
		{ "allow tcp to any port 80-", "not \"80-\"" },
		{ "allow tcp to any port 80:90", "not \"80:90\"" },
		{ "allow tcp to any port 90-80", "lower port first" },
		{ "allow tcp to any port 1,2,3,4,5,6,7,8,9", "more than 8 ports" },
		{ "default", "expected \"allow\" or \"deny\" at the end" },
		{ "default deny in", "expected the line's end" },
		{ "\033[2J\xff", "not \"?[2J?\"" },
	};
	char text[128];

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		snprintf(text, sizeof(text), "allow out\n\n%s", cases[i][0]);
		assert_false(parse(text));
		if (strncmp(fault, "line 3: ", 8) != 0 || !strstr(fault, cases[i][1]))
			fail_msg("%s: %s", cases[i][0], fault);
	}
	assert_false(parse("default deny\nallow in\n"));
	assert_string_equal(fault, "line 2: nothing may follow the default");
	assert_false(parse_bytes("allow\0 in", 9));
}

static void list_is_bounded(void **state UNUSED)
{
	static char text[(MAX_RULES + 1) * 5 + 1];

	for (size_t i = 0; i <= MAX_RULES; i++)
		strcpy(text + 5 * i, "deny\n"); /* NOLINT(*.strcpy) */
	assert_true(parse(text + 5));
	assert_false(parse(text));
	assert_string_equal(fault, "line 1025: there are more than 1024 rules");
}

static void mutated_rules_parse_or_give_a_printable_fault(void **state UNUSED)
{
	static const char sound[] =
		"deny in udp from 10.0.0.0/8 port 1-9,53 to 192.0.2.7 port 9 #\n"
		"allow out protocol 50 to any\ndefault deny\n";
	unsigned int seed = 1, parsed = 0;

	for (int round = 0; round < 100000; round++) {
		size_t size = sizeof(sound) - 1;
		char text[sizeof(sound)];

		memcpy(text, sound, size);
		for (int edits = 1 + rand_r(&seed) % 3; edits; edits--)
			text[rand_r(&seed) % size] =
				round % 2 ? sound[rand_r(&seed) % size] : rand_r(&seed);
		if (parse_bytes(text, round % 3 ? size : rand_r(&seed) % size)) {
			parsed++;
			continue;
		}
		assert_memory_equal(fault, "line ", 5);
		assert_true(strlen(fault) < RULE_FAULT_SIZE - 1);
		for (const char *at = fault; *at; at++)
			assert_in_range(*at, ' ', '~');
	}
	assert_in_range(parsed, 1000, 50000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(first_match_decides),
		cmocka_unit_test(default_is_to_deny),
		cmocka_unit_test(bad_rule_gives_its_line_and_fault),
		cmocka_unit_test(list_is_bounded),
		cmocka_unit_test(mutated_rules_parse_or_give_a_printable_fault),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
