// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: passing more than a frame holds, anything but ARP and plain IPv4, or any IPv4
 * before a rule has allowed some.
 *
 * The input's pieces are the rules and then frames. Before a frame stands a byte, whose lowest bit
 * is its side and whose others are the seconds since the last. Its IP checksum is made valid.
 */
#include "fuzz.h"
#include "guests/firewall/filter.h"

#define IP_SIZE 20
#define CHECKSUM_AT 10

static struct filter filter;

static bool has_type(const uint8_t *frame, size_t size, const char *type_and_first_byte)
{
	return size > ETHERNET_SIZE && !memcmp(frame + ETHERNET_SIZE - 2, type_and_first_byte, 3);
}

static void seal(uint8_t *ip)
{
	uint32_t sum = 0;

	ip[CHECKSUM_AT] = ip[CHECKSUM_AT + 1] = 0;
	for (int i = 0; i < IP_SIZE; i += 2)
		sum += ip[i] << 8 | ip[i + 1];
	sum = UINT16_MAX - sum % UINT16_MAX;
	ip[CHECKSUM_AT] = sum >> 8;
	ip[CHECKSUM_AT + 1] = sum;
}

static bool a_rule_has_allowed(void)
{
	for (size_t i = 0; i < filter.rules.count; i++)
		if (filter.rules.list[i].allow && filter.rules.list[i].matches)
			return true;
	return filter.rules.fallback.allow && filter.rules.fallback.matches;
}

static bool passes(struct bytes piece, enum side side, uint32_t now)
{
	uint8_t *frame = copy_of(piece);
	size_t size = piece.size;
	bool is_ip = size >= ETHERNET_SIZE + IP_SIZE && has_type(frame, size, "\x08\x00\x45");
	enum verdict verdict;

	if (is_ip)
		seal(frame + ETHERNET_SIZE);
	verdict = filter_judge(&filter, side, frame, &size, now);
	check(verdict < DROP_UNSENT && size <= piece.size);
	if (verdict == PASS)
		check(is_ip ? a_rule_has_allowed() : has_type(frame, size, "\x08\x06\x00"));
	free(frame);
	return verdict == PASS;
}

bool fuzz_target(struct bytes input)
{
	static const uint64_t secret[] = { 1, 2 };
	struct bytes piece = take_piece(&input);
	char *text = copy_of(piece), refusal[RULE_FAULT_SIZE];
	bool accepted = rules_parse(&filter.rules, (struct span){ text, (int)piece.size }, refusal);
	uint32_t now = 0;

	free(text);
	if (!accepted) {
		check(starts_with(refusal, "line ") && is_printable(refusal));
		return false;
	}
	filter_init(&filter, secret);
	while (input.size) {
		uint8_t control = take_u8(&input);

		now += control >> 1;
		accepted &= passes(take_piece(&input), control & 1, now);
	}
	return accepted;
}
