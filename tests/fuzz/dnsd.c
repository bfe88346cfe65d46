// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: a reply that is too large, that a resolver cannot read, or that answers a reply.
 *
 * The input's pieces are a zone file and then queries. Each is asked over UDP and over TCP.
 */
#include <arpa/nameser.h>

#include "fuzz.h"
#include "guests/dnsd/answer.h"
#include "guests/dnsd/master.h"

#define RESPONSE_BIT 0x80

/* Returns the count of answers, as the C library reads them. */
static int check_reply(const uint8_t *reply, size_t size, const uint8_t *query)
{
	ns_msg message;
	ns_rr record;

	check(!ns_initparse(reply, size, &message));
	check(!memcmp(reply, query, sizeof(uint16_t)));
	check((reply[2] & RESPONSE_BIT) && !(query[2] & RESPONSE_BIT));
	for (ns_sect section = ns_s_qd; section <= ns_s_ar; section++)
		for (int i = 0; i < ns_msg_count(message, section); i++)
			check(!ns_parserr(&message, section, i, &record));
	return ns_msg_count(message, ns_s_an);
}

static int ask(const struct zone *zone, struct bytes piece, bool over_tcp)
{
	size_t room = over_tcp ? ANSWER_MAX_TCP : ANSWER_MAX_UDP, size;
	uint8_t *query = copy_of(piece), *reply = malloc(room);
	int answers = 0;

	check(reply);
	size = answer_query(zone, query, piece.size, over_tcp, reply);
	check(size <= room);
	if (size)
		answers = check_reply(reply, size, query);
	free(reply);
	free(query);
	return answers;
}

bool fuzz_target(struct bytes input)
{
	struct bytes piece = take_piece(&input);
	char *text = copy_of(piece);
	struct fault refusal;
	struct zone zone;
	bool is_served = master_read(&zone, (struct span){ text, (int)piece.size }, NULL, &refusal);
	int answers = 0;

	check(is_served || (refusal.line && *refusal.text && is_printable(refusal.text)));
	while (is_served && input.size) {
		int over_tcp;

		piece = take_piece(&input);
		over_tcp = ask(&zone, piece, true);
		check(ask(&zone, piece, false) <= over_tcp);
		answers += over_tcp;
	}
	zone_free(&zone);
	free(text);
	return answers;
}
