// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: a frame that starts a service which it is not addressed to, an ARP reply that
 * goes to another than its asker, or a DNS reply that is malformed or gives an address unasked.
 *
 * The first byte says which the rest is: a frame if it is even, and a DNS query if not. With its
 * second bit, a frame's IP header is given the right checksum.
 */
#include "fuzz.h"

#include <arpa/inet.h>
#include <ldns/ldns.h>

#include "../../services/wake/front/frame.h"
#include "../../services/wake/front/zone.h"

#define IP_HEADER 14

static const uint8_t mac[] = { 6, 0, 192, 0, 2, 7 }, address[] = { 192, 0, 2, 7 };
static struct catalog catalog;
static struct zone *zone;

void fuzz_setup(void)
{
	check(!catalog_load(&catalog, "tests/fuzz/services"));
	zone = zone_new(&(struct options){ .zone = "lab.test", .idle_s = 5 }, &catalog);
	check(zone);
}

static void mend_checksum(uint8_t *frame, size_t size)
{
	size_t end = size > IP_HEADER ? IP_HEADER + (frame[IP_HEADER] & 15) * 4 : 0;
	uint32_t sum = 0;

	if (end < IP_HEADER + 20 || end > size)
		return;
	frame[IP_HEADER + 10] = frame[IP_HEADER + 11] = 0;
	for (size_t i = IP_HEADER; i < end; i += 2)
		sum += frame[i] << 8 | frame[i + 1];
	sum = ~(sum % UINT16_MAX);
	frame[IP_HEADER + 10] = sum >> 8;
	frame[IP_HEADER + 11] = sum;
}

static bool try_frame(const uint8_t *frame, size_t size)
{
	uint8_t reply[ARP_FRAME_SIZE];
	struct note note;

	switch (frame_read(&catalog, catalog.taps, frame, size, &note)) {
	case FRAME_WHO_HAS:
		check(!note.service && size >= 42 && !memcmp(frame + 38, address, sizeof(address)));
		frame_answer(catalog.entries, frame, reply);
		check(!memcmp(reply, frame + 22, ETH_ALEN) && !(reply[0] & 1));
		check(!memcmp(reply + 22, mac, ETH_ALEN) && !memcmp(reply + 32, frame + 22, 10));
		return true;
	case FRAME_FOR_GUEST:
		check(!note.service && !memcmp(frame, mac, ETH_ALEN) && note.kind != NOTE_QUERY);
		check(!note.port || (note.kind == NOTE_CALL && frame[23] == IPPROTO_TCP));
		if (note.kind == NOTE_ASIDE)
			return false;
		check(size >= 34 && !memcmp(frame + 30, address, sizeof(address)));
		return true;
	default:
		return false;
	}
}

/* Returns how many answers it has. */
static size_t check_reply(const struct dns_message *query, const struct dns_message *reply)
{
	ldns_pkt *parsed;
	size_t answers;

	check(ldns_wire2pkt(&parsed, reply->bytes, reply->size) == LDNS_STATUS_OK);
	check(ldns_pkt_qr(parsed) && !memcmp(query->bytes, reply->bytes, 2));
	answers = ldns_pkt_ancount(parsed);
	ldns_pkt_free(parsed);
	return answers;
}

static bool try_query(struct bytes input)
{
	struct dns_message query = { .size = input.size }, reply;
	const struct listing *wanted;

	if (query.size > sizeof(query.bytes))
		return false;
	take(&input, query.bytes, query.size);
	if (!zone_answer(zone, &query, &reply, &wanted))
		return false;
	if (!check_reply(&query, &reply) || !wanted) {
		check(!wanted);
		return false;
	}
	check(wanted == catalog.entries &&
	      memmem(reply.bytes, reply.size, address, sizeof(address)));
	check(zone_answer(zone, &query, &reply, NULL) && !check_reply(&query, &reply));
	check(LDNS_RCODE_WIRE(reply.bytes) == LDNS_RCODE_SERVFAIL);
	return true;
}

bool fuzz_target(struct bytes input)
{
	uint8_t kind = take_u8(&input), *frame;
	size_t size = input.size;
	bool accepted;

	if (kind & 1)
		return try_query(input);
	frame = malloc(size);
	check(frame);
	take(&input, frame, size);
	if (kind & 2)
		mend_checksum(frame, size);
	accepted = try_frame(frame, size);
	free(frame);
	return accepted;
}
