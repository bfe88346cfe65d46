// SPDX-License-Identifier: BSD-2-Clause
#include "net/server/offload.h"

#include <lwip/inet_chksum.h>
#include <lwip/prot/ethernet.h>
#include <lwip/prot/ip.h>
#include <lwip/prot/ip4.h>
#include <lwip/prot/tcp.h>

/* lwIP sends no IP options, and keeps all of a segment's headers in its first buffer. */
struct headers {
	struct eth_hdr ethernet;
	struct ip_hdr ip;
	struct tcp_hdr tcp;
} __attribute__((packed));

/* As many whole segments as an IP packet can hold. */
#define MAX_PAYLOAD (44 * TCP_MSS)

#define HEADERS_SIZE (sizeof(struct headers) - ETH_PAD_SIZE)

/* The headers still change, so they are written last. */
static struct {
	struct headers headers;
	struct netfront_draft draft;
} frame;

_Static_assert(HEADERS_SIZE + MAX_PAYLOAD <= ARRAY_SIZE(frame.draft.buffers) * NETFRONT_TX_SIZE,
	       "a draft holds it");

/* What follows the frame's headers, and how much of it came with its first segment. */
static size_t payload, segment_size;
static bool waiting, holding, is_repeated;

static uint16_t pseudo_header_sum(const struct ip_hdr *ip, uint32_t tcp_size)
{
	uint32_t sum = FOLD_U32T(ip->src.addr) + FOLD_U32T(ip->dest.addr) + PP_HTONS(IP_PROTO_TCP) +
		       lwip_htons(tcp_size);

	sum = FOLD_U32T(sum);
	return FOLD_U32T(sum);
}

static void flush(struct netfront *vif)
{
	struct headers *headers = &frame.headers;
	bool is_large = payload > segment_size;

	if (!waiting)
		return;
	waiting = false;
	if (is_large) {
		IPH_LEN_SET(&headers->ip, lwip_htons(IP_HLEN + TCP_HLEN + payload));
		IPH_CHKSUM_SET(&headers->ip, 0);
		IPH_CHKSUM_SET(&headers->ip, inet_chksum(&headers->ip, IP_HLEN));
	}
	headers->tcp.chksum = pseudo_header_sum(&headers->ip, TCP_HLEN + payload);
	netfront_write(vif, &frame.draft, 0, (char *)headers + ETH_PAD_SIZE, HEADERS_SIZE);
	netfront_send_tcp(vif, &frame.draft, HEADERS_SIZE + payload, is_large ? segment_size : 0);
}

static void add_payload(struct netfront *vif, const struct pbuf *part)
{
	for (size_t skip = sizeof(struct headers); part; part = part->next, skip = 0) {
		if (part->len > skip)
			netfront_write(vif, &frame.draft, HEADERS_SIZE + payload,
				       (const char *)part->payload + skip, part->len - skip);
		payload += part->len - skip;
	}
}

static bool is_plain_data(const struct tcp_hdr *tcp)
{
	return TCPH_HDRLEN_BYTES(tcp) == TCP_HLEN && (TCPH_FLAGS(tcp) & ~TCP_PSH) == TCP_ACK;
}

static bool is_of_same_stream(const struct headers *next)
{
	const struct headers *first = &frame.headers;

	return waiting && is_plain_data(&first->tcp) && is_plain_data(&next->tcp) &&
	       first->ip.dest.addr == next->ip.dest.addr && first->tcp.src == next->tcp.src &&
	       first->tcp.dest == next->tcp.dest;
}

static bool continues_frame(const struct headers *next, size_t size)
{
	const struct headers *first = &frame.headers;

	return size && payload && payload + size <= MAX_PAYLOAD && is_of_same_stream(next) &&
	       first->tcp.ackno == next->tcp.ackno &&
	       lwip_ntohl(next->tcp.seqno) - lwip_ntohl(first->tcp.seqno) == payload &&
	       size <= segment_size && segment_size >= TCP_MSS / 4;
}

/* A bare acknowledgement needs no frame if a later one follows. A repeated one tells of a loss. */
static bool replaces_frame(const struct headers *next)
{
	const struct tcp_hdr *first = &frame.headers.tcp;

	return !payload && !is_repeated && is_of_same_stream(next) &&
	       (first->ackno != next->tcp.ackno || first->wnd != next->tcp.wnd);
}

bool offload_take(struct netfront *vif, const struct pbuf *packet)
{
	const struct headers *next = packet->payload;
	size_t size = packet->tot_len - sizeof(*next);

	if (packet->len < sizeof(*next) || next->ethernet.type != PP_HTONS(ETHTYPE_IP) ||
	    IPH_PROTO(&next->ip) != IP_PROTO_TCP || size > MAX_PAYLOAD)
		return false;
	if (continues_frame(next, size)) {
		TCPH_SET_FLAG(&frame.headers.tcp, TCPH_FLAGS(&next->tcp));
		frame.headers.tcp.wnd = next->tcp.wnd;
	} else {
		bool replaces = replaces_frame(next);

		is_repeated = !replaces && is_of_same_stream(next) &&
			      frame.headers.tcp.ackno == next->tcp.ackno;
		if (!replaces)
			flush(vif);
		frame.headers = *next;
		payload = 0;
		segment_size = size;
		waiting = true;
	}
	add_payload(vif, packet);
	if (!holding || !vif->cuts_segments)
		flush(vif);
	return true;
}

void offload_hold(void)
{
	holding = true;
}

void offload_release(struct netfront *vif)
{
	holding = false;
	flush(vif);
}
