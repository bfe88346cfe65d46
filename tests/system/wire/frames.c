// SPDX-License-Identifier: BSD-2-Clause
#include "frames.h"

#include <netinet/if_ether.h>
#include <netinet/ip.h>
#include <string.h>

#define OWN_NUMBER 240

struct route route_to(uint32_t guest_address)
{
	return (struct route){
		.self = { { 2, 0, 0, 0, 0, OWN_NUMBER },
			  (guest_address & htonl(0xffffff00)) | htonl(OWN_NUMBER) },
		.guest = { { 0xff, 0xff, 0xff, 0xff, 0xff, 0xff }, guest_address },
	};
}

static void append(struct frame *frame, const void *bytes, size_t size)
{
	if (size)
		memcpy(frame->bytes + frame->size, bytes, size);
	frame->size += size;
}

static void start(struct frame *frame, const struct route *route, uint16_t type)
{
	type = htons(type);
	frame->size = 0;
	append(frame, route->guest.mac, ETH_ALEN);
	append(frame, route->self.mac, ETH_ALEN);
	append(frame, &type, sizeof(type));
}

void frame_arp(struct frame *frame, const struct route *route, uint16_t operation)
{
	struct arphdr head = { htons(ARPHRD_ETHER), htons(ETH_P_IP), ETH_ALEN, 4,
			       htons(operation) };

	start(frame, route, ETH_P_ARP);
	append(frame, &head, sizeof(head));
	append(frame, route->self.mac, ETH_ALEN);
	append(frame, &route->self.address, 4);
	append(frame, route->guest.mac, ETH_ALEN);
	append(frame, &route->guest.address, 4);
}

void frame_ip(struct frame *frame, const struct route *route, uint8_t protocol, const void *head,
	      size_t head_size, const void *data, size_t size)
{
	struct iphdr ip = {
		.version = 4,
		.ihl = sizeof(ip) / 4,
		.tot_len = htons(sizeof(ip) + head_size + size),
		.ttl = IPDEFTTL,
		.protocol = protocol,
		.saddr = route->self.address,
		.daddr = route->guest.address,
	};

	start(frame, route, ETH_P_IP);
	append(frame, &ip, sizeof(ip));
	append(frame, head, head_size);
	append(frame, data, size);
	frame_seal(frame);
}

void frame_tcp(struct frame *frame, const struct route *route, const struct segment *segment)
{
	size_t size = sizeof(struct tcphdr) + (segment->option ? 4 : 0);
	struct {
		struct tcphdr tcp;
		uint32_t option;
	} head = { .option = htonl(segment->option) };

	head.tcp.th_sport = htons(segment->own_port);
	head.tcp.th_dport = htons(segment->guest_port);
	head.tcp.th_seq = htonl(segment->seq);
	head.tcp.th_ack = htonl(segment->ack);
	head.tcp.th_off = size / 4;
	head.tcp.th_flags = segment->flags;
	head.tcp.th_win = htons(segment->window);
	frame_ip(frame, route, IPPROTO_TCP, &head, size, segment->data, segment->size);
}

static uint32_t sum_of(const uint8_t *bytes, size_t size)
{
	uint32_t sum = 0;

	for (size_t i = 0; i < size; i++)
		sum += i % 2 ? bytes[i] : bytes[i] << 8;
	return sum;
}

static void put_checksum(uint8_t *bytes, size_t size, size_t place, uint32_t sum)
{
	if (place + 2 > size)
		return;
	bytes[place] = bytes[place + 1] = 0;
	for (sum += sum_of(bytes, size); sum > UINT16_MAX;)
		sum = (sum & UINT16_MAX) + (sum >> 16);
	bytes[place] = ~sum >> 8;
	bytes[place + 1] = ~sum;
}

/* Returns the size of the IP header, or 0. */
static size_t read_ip(const uint8_t *bytes, size_t size, struct iphdr *ip)
{
	if (size < ETH_HLEN + sizeof(*ip) || (bytes[12] << 8 | bytes[13]) != ETH_P_IP)
		return 0;
	memcpy(ip, bytes + ETH_HLEN, sizeof(*ip));
	return ETH_HLEN + 4U * ip->ihl <= size ? 4U * ip->ihl : 0;
}

void frame_seal(struct frame *frame)
{
	uint8_t *packet = frame->bytes + ETH_HLEN;
	size_t head, size;
	struct iphdr ip;

	head = read_ip(frame->bytes, frame->size, &ip);
	if (!head)
		return;
	put_checksum(packet, head, offsetof(struct iphdr, check), 0);
	size = ntohs(ip.tot_len);
	if (size < head || ETH_HLEN + size > frame->size)
		return;
	size -= head;
	if (ip.protocol == IPPROTO_ICMP)
		put_checksum(packet + head, size, 2, 0);
	else
		put_checksum(packet + head, size, ip.protocol == IPPROTO_TCP ? 16 : 6,
			     sum_of(packet + offsetof(struct iphdr, saddr), 8) + ip.protocol +
				     size);
}

uint16_t frame_read_arp(const uint8_t *bytes, size_t size, struct route *route)
{
	struct ether_arp arp;

	if (size < ETH_HLEN + sizeof(arp) || (bytes[12] << 8 | bytes[13]) != ETH_P_ARP)
		return 0;
	memcpy(&arp, bytes + ETH_HLEN, sizeof(arp));
	if (memcmp(arp.arp_spa, &route->guest.address, 4) != 0 ||
	    memcmp(arp.arp_tpa, &route->self.address, 4) != 0)
		return 0;
	memcpy(route->guest.mac, arp.arp_sha, ETH_ALEN);
	return ntohs(arp.arp_op);
}

bool frame_read_tcp(const uint8_t *bytes, size_t size, const struct route *route,
		    struct segment *segment)
{
	struct tcphdr tcp;
	struct iphdr ip;
	size_t head = read_ip(bytes, size, &ip);

	if (!head || ip.protocol != IPPROTO_TCP || ip.daddr != route->self.address ||
	    ETH_HLEN + head + sizeof(tcp) > size)
		return false;
	memcpy(&tcp, bytes + ETH_HLEN + head, sizeof(tcp));
	head += 4U * tcp.th_off;
	*segment = (struct segment){
		.own_port = ntohs(tcp.th_dport),
		.guest_port = ntohs(tcp.th_sport),
		.seq = ntohl(tcp.th_seq),
		.ack = ntohl(tcp.th_ack),
		.flags = tcp.th_flags,
		.window = ntohs(tcp.th_win),
		.data = bytes + ETH_HLEN + head,
		.size = ntohs(ip.tot_len) - head,
	};
	return ETH_HLEN + (size_t)ntohs(ip.tot_len) <= size && head <= ntohs(ip.tot_len);
}
