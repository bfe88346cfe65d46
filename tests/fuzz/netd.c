// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: a query that gets no reply or two, a reply that is malformed, or a question that
 * has no end or says that another has asked.
 *
 * The first byte is the main process's verdict, and the rest is a DNS query.
 */
#include "fuzz.h"

#include <unistd.h>

#include "../../netd/front/front.h"
#include "dns.h"

int front_link;
static int main_link, replies;
static bool has_answer;

void fuzz_setup(void)
{
	int ends[2];

	check(!socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0, ends));
	front_link = ends[0];
	main_link = ends[1];
}

void reply_to(UNUSED const struct asker *asker, const uint8_t *bytes, size_t size)
{
	cleanup_packet ldns_pkt *reply = NULL;

	replies++;
	if (!size)
		return;
	check(ldns_wire2pkt(&reply, bytes, size) == LDNS_STATUS_OK && ldns_pkt_qr(reply));
	has_answer = ldns_pkt_ancount(reply);
}

void forward_query(const struct asker *asker, const uint8_t *bytes, size_t size,
		   UNUSED const struct upstreams *upstreams)
{
	query_fail(asker, bytes, size);
}

bool fuzz_target(struct bytes input)
{
	struct finding finding = { take_u8(&input) % (VERDICT_OUTSIDE + 1),
				   .name = "web.one.internal" };
	cleanup_free uint8_t *query = copy_of(input);
	struct asker asker = { .udp = -1 };
	struct question question;

	prefix_parse(&asker.peer.address, "192.0.2.5");
	prefix_parse(&finding.address, "192.0.2.7");
	prefix_parse(&finding.address6, "2001:db8::7");
	check(write(main_link, &finding, sizeof(finding)) == sizeof(finding));
	replies = 0;
	has_answer = false;
	query_take(&asker, query, input.size);
	check(replies == 1 && (!has_answer || finding.verdict == VERDICT_FOUND));
	if (read(main_link, &question, sizeof(question)) < 0) {
		check(!has_answer && read(front_link, &finding, sizeof(finding)) > 0);
		return false;
	}
	check(!memcmp(&question.source, &asker.peer.address, sizeof(question.source)));
	check(memchr(question.name, '\0', sizeof(question.name)));
	return has_answer;
}
