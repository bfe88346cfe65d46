// SPDX-License-Identifier: BSD-2-Clause
/* It would be wrong if a frame got round the rules, or an answer to an allowed one were lost. */
#include "unit.h"

#include "guests/firewall/filter.h"
#include "guests/firewall/stations.h"

#define FAR 0xcb007109
#define NEAR 0xc0000207
#define ROUTER 0xc0000201
/* Where the headers start. */
#define IP 14
#define L4 34
#define MORE_FRAGMENTS 0x2000

struct frame {
	enum side side;
	size_t size;
	uint8_t bytes[128];
};

static struct filter filter;
static uint32_t now;
static size_t passed_size;

static void start(const char *rules)
{
	static const uint64_t secret[] = { 0x243f6a8885a308d3, 0x13198a2e03707344 };
	char fault[RULE_FAULT_SIZE];

	assert_true(rules_parse(&filter.rules, span_of(rules), fault));
	filter_init(&filter, secret);
	now = 0;
}

static void put(struct frame *frame, size_t at, int size, uint32_t value)
{
	for (; size--; value >>= 8)
		frame->bytes[at + size] = value;
}

static uint32_t get(const struct frame *frame, size_t at, int size)
{
	uint32_t value = 0;

	while (size--)
		value = value << 8 | frame->bytes[at++];
	return value;
}

/* The same frame with another field, and a right IP checksum. */
static struct frame with(struct frame frame, size_t at, int size, uint32_t value)
{
	uint32_t sum = 0;

	put(&frame, at, size, value);
	put(&frame, IP + 10, 2, 0);
	for (size_t i = IP; i < L4; i += 2)
		sum += get(&frame, i, 2);
	sum = (sum & 0xffff) + (sum >> 16);
	put(&frame, IP + 10, 2, ~(sum + (sum >> 16)));
	return frame;
}

static struct frame ip(enum side side, uint8_t protocol, size_t payload)
{
	struct frame frame = { side, L4 + payload, { 2, [6] = 2, [12] = 8, [IP] = 0x45 } };

	put(&frame, IP + 2, 2, 20 + payload);
	put(&frame, IP + 9, 1, protocol);
	put(&frame, IP + 12, 4, side == OUTSIDE ? FAR : NEAR);
	return with(frame, IP + 16, 4, side == OUTSIDE ? NEAR : FAR);
}

static struct frame udp(enum side side, uint32_t from, uint32_t to)
{
	return with(ip(side, PROTOCOL_UDP, 8), L4, 4, from << 16 | to);
}

static struct frame tcp(enum side side, uint32_t from, uint32_t to, uint8_t flags,
			uint32_t sequence, uint32_t acknowledged)
{
	struct frame frame = ip(side, PROTOCOL_TCP, 20);

	put(&frame, L4, 4, from << 16 | to);
	put(&frame, L4 + 4, 4, sequence);
	put(&frame, L4 + 8, 4, acknowledged);
	put(&frame, L4 + 12, 2, 0x5000 | flags);
	return frame;
}

static struct frame icmp(enum side side, uint8_t type, uint16_t id)
{
	return with(with(ip(side, PROTOCOL_ICMP, 8), L4, 1, type), L4 + 4, 2, id);
}

static struct frame error_about(struct frame quoted)
{
	struct frame frame = ip(other_side(quoted.side), PROTOCOL_ICMP, 8 + 28);

	memcpy(frame.bytes + L4 + 8, quoted.bytes + IP, 28);
	return with(with(frame, IP + 12, 4, ROUTER), L4, 1, 3);
}

static struct frame arp(void)
{
	return (struct frame){ OUTSIDE, 60, { [6] = 2, [12] = 8, 6, 0, 1, 8, 0, 6, 4, 0, 1 } };
}

/* From a block of its exact size, so that ASan sees a read past it. */
static enum verdict judge(struct frame frame)
{
	uint8_t *copy = memcpy(malloc(frame.size ?: 1), frame.bytes, frame.size);
	enum verdict verdict;

	passed_size = frame.size;
	verdict = filter_judge(&filter, frame.side, copy, &passed_size, now);
	free(copy);
	return verdict;
}

#define expect(verdict, frame) assert_int_equal(judge(frame), verdict)

/* From outside to port 80. The client's numbers go on from 101, and the server's from 501. */
static bool connect_from(uint32_t port)
{
	return judge(tcp(OUTSIDE, port, 80, TCP_SYN, 100, 0)) == PASS &&
	       judge(tcp(INSIDE, 80, port, TCP_SYN | TCP_ACK, 500, 101)) == PASS &&
	       judge(tcp(OUTSIDE, port, 80, TCP_ACK, 101, 501)) == PASS;
}

static enum verdict answer_to(uint32_t port)
{
	return judge(tcp(INSIDE, 80, port, TCP_ACK, 501, 101));
}

static void only_a_syn_that_is_allowed_opens_a_connection(void **state UNUSED)
{
	start("allow in tcp to any port 80");
	expect(DROP_DENIED, tcp(OUTSIDE, 9, 81, TCP_SYN, 0, 0));
	expect(DROP_NO_FLOW, tcp(OUTSIDE, 9, 80, TCP_ACK, 0, 0));
	expect(DROP_NO_FLOW, tcp(INSIDE, 80, 9, TCP_SYN | TCP_ACK, 0, 0));
	assert_true(connect_from(9));
	assert_int_equal(answer_to(9), PASS);
	assert_int_equal(answer_to(10), DROP_NO_FLOW);
	/* Neither a SYN back along the flow, nor the answer from the wrong side. */
	expect(DROP_DENIED, tcp(INSIDE, 80, 9, TCP_SYN, 0, 0));
	expect(DROP_NO_FLOW,
	       with(with(tcp(OUTSIDE, 80, 9, TCP_ACK, 0, 0), IP + 12, 4, NEAR), IP + 16, 4, FAR));
}

static void connection_lasts_until_it_ends_or_idles(void **state UNUSED)
{
	start("allow in");
	for (uint32_t port = 1; port <= 6; port++)
		assert_true(connect_from(port));
	expect(PASS, tcp(OUTSIDE, 1, 80, TCP_RST, 101, 0));
	expect(PASS, tcp(OUTSIDE, 2, 80, TCP_FIN | TCP_ACK, 101, 501));
	expect(PASS, tcp(INSIDE, 80, 2, TCP_FIN | TCP_ACK, 501, 102));
	expect(PASS, tcp(OUTSIDE, 3, 80, TCP_FIN | TCP_ACK, 101, 501));
	/* A guess at a reset, and a SYN in the middle. */
	expect(PASS, tcp(OUTSIDE, 4, 80, TCP_RST, 1U << 30, 0));
	expect(PASS, tcp(OUTSIDE, 5, 80, TCP_SYN, 7, 0));
	/* The same ports again. */
	expect(PASS, tcp(INSIDE, 80, 6, TCP_RST | TCP_ACK, 501, 101));
	assert_true(connect_from(6));
	/* A forged client, who cannot see what it is to acknowledge. */
	expect(PASS, tcp(OUTSIDE, 7, 80, TCP_SYN, 100, 0));
	expect(PASS, tcp(INSIDE, 80, 7, TCP_SYN | TCP_ACK, 500, 101));
	expect(PASS, tcp(OUTSIDE, 7, 80, TCP_ACK, 101, 1U << 30));

	now = 3 * 3600 - 1;
	for (uint32_t port = 1; port <= 7; port++)
		assert_int_equal(answer_to(port), port >= 3 && port <= 6 ? PASS : DROP_NO_FLOW);
	now += 3 * 3600;
	assert_int_equal(answer_to(3), DROP_NO_FLOW);
}

static void guesses_neither_end_a_connection_nor_keep_it(void **state UNUSED)
{
	start("allow in");
	for (uint32_t port = 1; port <= 5; port++)
		assert_true(connect_from(port));
	for (uint32_t guess = 1; guess < 4096; guess++)
		expect(PASS, tcp(OUTSIDE, 1, 80, TCP_RST, guess << 20, 0));
	/* Near enough for the firewall, but not for the server. */
	expect(PASS, tcp(OUTSIDE, 2, 80, TCP_RST, 999, 0));
	assert_int_equal(answer_to(2), PASS);
	/* A wild acknowledgement does not hide the true reset. */
	expect(PASS, tcp(OUTSIDE, 3, 80, TCP_ACK, 1U << 30, 1U << 30));
	expect(PASS, tcp(INSIDE, 80, 3, TCP_RST, 501, 0));

	now = 3 * 3600 - 1;
	for (uint32_t port = 1; port <= 3; port++)
		assert_int_equal(answer_to(port), port < 3 ? PASS : DROP_NO_FLOW);
	expect(PASS, tcp(OUTSIDE, 4, 80, TCP_ACK, 1U << 30, 1U << 30));
	expect(PASS, tcp(OUTSIDE, 5, 80, TCP_SYN, 7, 0));
	now++;
	assert_int_equal(answer_to(4), DROP_NO_FLOW);
	assert_int_equal(answer_to(5), DROP_NO_FLOW);
}

static void connection_with_large_windows_is_followed(void **state UNUSED)
{
	const uint32_t window = 1U << 29;
	uint32_t done = 0;

	start("allow in");
	assert_true(connect_from(1));
	/* Both ends are a whole window ahead, and acknowledge it at once. */
	for (int round = 0; round < 11; round++, now += 2 * 3600) {
		done += window;
		expect(PASS, tcp(OUTSIDE, 1, 80, TCP_ACK, 101 + done + window, 501 + done));
		expect(PASS, tcp(INSIDE, 80, 1, TCP_ACK, 501 + done + window, 101 + done));
	}
	done += window;
	expect(PASS, tcp(OUTSIDE, 1, 80, TCP_ACK, 101 + done, 501 + done));
	expect(PASS, tcp(INSIDE, 80, 1, TCP_FIN | TCP_ACK, 501 + done, 101 + done));
	expect(PASS, tcp(OUTSIDE, 1, 80, TCP_FIN | TCP_ACK, 101 + done, 502 + done));
	now += 30;
	assert_int_equal(answer_to(1), DROP_NO_FLOW);
}

static void datagrams_and_pings_get_their_answers(void **state UNUSED)
{
	start("allow out");
	expect(DROP_DENIED, udp(OUTSIDE, 53, 9));
	expect(PASS, udp(INSIDE, 9, 53));
	expect(PASS, udp(INSIDE, 10, 53));
	expect(PASS, udp(OUTSIDE, 53, 9));
	expect(DROP_DENIED, udp(OUTSIDE, 54, 9));
	expect(DROP_DENIED, with(udp(OUTSIDE, 53, 9), IP + 12, 4, ROUTER));

	expect(PASS, icmp(INSIDE, 8, 77));
	expect(PASS, icmp(OUTSIDE, 0, 77));
	expect(DROP_NO_FLOW, icmp(OUTSIDE, 0, 78));
	expect(DROP_DENIED, icmp(OUTSIDE, 8, 77));
	expect(DROP_DENIED, icmp(OUTSIDE, 5, 77));

	expect(DROP_DENIED, ip(OUTSIDE, 47, 0));
	expect(PASS, ip(INSIDE, 47, 0));
	expect(PASS, ip(OUTSIDE, 47, 0));

	now = 179;
	expect(DROP_DENIED, udp(OUTSIDE, 53, 10));
	expect(PASS, udp(OUTSIDE, 53, 9));
	now += 180;
	expect(DROP_DENIED, udp(OUTSIDE, 53, 9));
}

static void errors_pass_only_about_a_flow(void **state UNUSED)
{
	struct frame question = udp(INSIDE, 9, 53);

	start("allow out udp\nallow in tcp");
	expect(DROP_DENIED, error_about(question));
	expect(PASS, question);
	expect(PASS, error_about(question));
	expect(DROP_DENIED, with(error_about(question), IP + 16, 4, NEAR + 1));
	expect(DROP_DENIED, with(error_about(question), L4, 1, 5));
	assert_true(connect_from(9));
	expect(PASS, error_about(tcp(INSIDE, 80, 9, TCP_ACK, 0, 0)));
}

static void fragments_follow_their_first(void **state UNUSED)
{
	struct frame later = with(ip(OUTSIDE, PROTOCOL_TCP, 8), IP + 6, 2, 3);
	struct frame syn = with(tcp(OUTSIDE, 9, 80, TCP_SYN, 0, 0), IP + 6, 2, MORE_FRAGMENTS);

	start("deny tcp to any port 22\ndefault allow");
	expect(DROP_DENIED, with(syn, L4 + 2, 2, 22));
	expect(DROP_FRAGMENT, later);
	expect(DROP_MALFORMED, with(syn, IP + 2, 2, 28));
	expect(PASS, syn);
	expect(PASS, later);
	expect(DROP_FRAGMENT, with(later, IP + 4, 2, 1));
	expect(DROP_MALFORMED, with(later, IP + 6, 2, 1));
	expect(DROP_MALFORMED, with(later, IP + 6, 2, 2));
	expect(DROP_MALFORMED, with(later, IP + 6, 2, 0x1fff));
	now = 30;
	expect(DROP_FRAGMENT, later);
}

static void no_rule_lets_the_unreadable_pass(void **state UNUSED)
{
	static const uint16_t types[] = { 0x8100, 0x88a8, 0x86dd, 0x8847, 0x8864, 0x8035, 46 };
	struct frame sound = udp(OUTSIDE, 9, 53), changed = sound;

	start("default allow");
	for (size_t i = 0; i < ARRAY_SIZE(types); i++)
		expect(DROP_FOREIGN, with(sound, 12, 2, types[i]));
	expect(DROP_OPTIONS, with(sound, IP, 1, 0x46));
	expect(DROP_MALFORMED, with(sound, IP, 1, 0x44));
	expect(DROP_MALFORMED, with(sound, IP, 1, 0x65));
	expect(DROP_MALFORMED, with(sound, IP + 2, 2, 29));
	expect(DROP_MALFORMED, with(sound, IP + 12, 1, 224));
	expect(DROP_MALFORMED, with(sound, 6, 1, 3));
	changed.bytes[IP + 10] ^= 1;
	expect(DROP_MALFORMED, changed);
	expect(DROP_MALFORMED, tcp(OUTSIDE, 9, 80, TCP_SYN | TCP_FIN, 0, 0));
	expect(DROP_MALFORMED, tcp(OUTSIDE, 9, 80, 0, 0, 0));
	expect(DROP_MALFORMED, with(tcp(OUTSIDE, 9, 80, TCP_SYN, 0, 0), L4 + 12, 1, 0x60));

	sound.size += 9;
	expect(PASS, sound);
	assert_int_equal(passed_size, L4 + 8);
}

static void arp_passes_with_nothing_after_it(void **state UNUSED)
{
	start("");
	expect(PASS, arp());
	assert_int_equal(passed_size, 42);
	expect(DROP_MALFORMED, with(arp(), IP + 5, 1, 16));
	expect(DROP_MALFORMED, with(arp(), IP + 7, 1, 3));
}

static void flood_displaces_no_connection(void **state UNUSED)
{
	uint32_t connected = 0;

	start("allow in tcp\nallow out");
	assert_true(connect_from(1));
	expect(PASS, udp(INSIDE, 9, 53));
	for (uint32_t port = 2; port < 60000; port++)
		expect(PASS, tcp(OUTSIDE, port, 81, TCP_SYN, 0, 0));
	for (uint32_t port = 2; port < 60000; port++)
		connected += connect_from(port);
	assert_int_equal(connected + 1, FILTER_FLOWS);
	expect(DROP_TABLE_FULL, tcp(OUTSIDE, 60000, 80, TCP_SYN, 0, 0));
	assert_int_equal(answer_to(1), PASS);
	expect(PASS, udp(OUTSIDE, 53, 9));
	expect(PASS, tcp(INSIDE, 9, 80, TCP_SYN, 0, 0));
}

/* What the rules below allow, read straight from the bytes. The inside opens nothing. */
static bool is_allowed(const struct frame *frame)
{
	uint32_t offset = get(frame, IP + 6, 2) & 0x1fff;

	if (get(frame, 12, 2) == 0x0806)
		return passed_size == 42;
	if (get(frame, 12, 3) != 0x080045 || get(frame, IP + 16, 4) != NEAR)
		return false;
	if (frame->bytes[IP + 9] == PROTOCOL_ICMP)
		return get(frame, L4 + 8 + 12, 4) == NEAR && get(frame, L4 + 8 + 20, 2) == 80;
	return frame->bytes[IP + 9] == PROTOCOL_TCP &&
	       (offset ? offset >= 3 : passed_size >= L4 + 20 && get(frame, L4 + 2, 2) == 80);
}

static void no_mutation_gets_round_the_rules(void **state UNUSED)
{
	const struct frame samples[] = {
		tcp(OUTSIDE, 9, 80, TCP_SYN, 0, 0),
		tcp(OUTSIDE, 9, 80, TCP_ACK, 0, 0),
		tcp(OUTSIDE, 9, 81, TCP_SYN, 0, 0),
		with(tcp(OUTSIDE, 9, 80, TCP_SYN, 0, 0), IP + 6, 2, MORE_FRAGMENTS),
		with(tcp(OUTSIDE, 9, 81, TCP_SYN, 0, 0), IP + 6, 2, 3),
		udp(OUTSIDE, 9, 80),
		icmp(OUTSIDE, 8, 80),
		error_about(tcp(INSIDE, 80, 9, TCP_ACK, 0, 0)),
		arp(),
	};
	unsigned int seed = 1, seen[VERDICTS] = { 0 };

	start("allow in tcp to 192.0.2.7 port 80");
	for (int round = 0; round < 300000; round++) {
		struct frame frame = samples[rand_r(&seed) % ARRAY_SIZE(samples)];
		enum verdict verdict;

		for (int edits = rand_r(&seed) % 4; edits; edits--) {
			size_t at = rand_r(&seed) % frame.size;

			frame = with(frame, at, 1, rand_r(&seed) % (round % 2 ? 256 : 32));
		}
		if (round % 5 == 0)
			frame.size = rand_r(&seed) % sizeof(frame.bytes);
		now = round / 1000;
		verdict = judge(frame);
		seen[verdict]++;
		if (verdict == PASS && (passed_size > frame.size || !is_allowed(&frame)))
			fail_msg("the frame of round %d passed", round);
	}
	for (int verdict = PASS; verdict <= DROP_MALFORMED; verdict++)
		assert_true(seen[verdict] || verdict == DROP_TABLE_FULL);
}

static int times_listed(const struct stations *stations, enum side side, const uint8_t *mac)
{
	int count = 0;

	for (size_t i = 0; i < MAX_STATIONS; i++)
		count += stations->list[side][i].expiry > now &&
			 !memcmp(stations->list[side][i].mac, mac, MAC_SIZE);
	return count;
}

static void station_is_on_one_side_until_it_expires(void **state UNUSED)
{
	static const uint8_t mac[MAC_SIZE] = { 2, 1 };
	static struct stations stations;

	now = 0;
	stations_note(&stations, OUTSIDE, mac, now);
	stations_note(&stations, INSIDE, mac, now);
	stations_note(&stations, INSIDE, mac, now);
	assert_int_equal(times_listed(&stations, OUTSIDE, mac), 0);
	now = 299;
	for (int i = 0; i < 20000; i++)
		stations_note(&stations, OUTSIDE, (uint8_t[]){ 4, 0, 0, 0, i >> 8, i }, now);
	assert_int_equal(times_listed(&stations, INSIDE, mac), 1);
	now++;
	assert_int_equal(times_listed(&stations, INSIDE, mac), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_a_syn_that_is_allowed_opens_a_connection),
		cmocka_unit_test(connection_lasts_until_it_ends_or_idles),
		cmocka_unit_test(guesses_neither_end_a_connection_nor_keep_it),
		cmocka_unit_test(connection_with_large_windows_is_followed),
		cmocka_unit_test(datagrams_and_pings_get_their_answers),
		cmocka_unit_test(errors_pass_only_about_a_flow),
		cmocka_unit_test(fragments_follow_their_first),
		cmocka_unit_test(no_rule_lets_the_unreadable_pass),
		cmocka_unit_test(arp_passes_with_nothing_after_it),
		cmocka_unit_test(flood_displaces_no_connection),
		cmocka_unit_test(no_mutation_gets_round_the_rules),
		cmocka_unit_test(station_is_on_one_side_until_it_expires),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
