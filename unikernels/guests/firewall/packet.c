// SPDX-License-Identifier: BSD-2-Clause
#include "guests/firewall/packet.h"

#define TYPE_IPV4 0x0800
#define TYPE_ARP 0x0806

#define ARP_SIZE 28
#define IP_SIZE 20
#define IP_MAX_SIZE 65535
#define TCP_SIZE 20
#define SHORT_HEADER_SIZE 8 /* UDP's, ICMP's, and what an error quotes of any */

#define PLAIN_IPV4 0x45
#define MORE_FRAGMENTS 0x2000
#define FRAGMENT_OFFSET 0x1fff
#define LOOPBACK_NETWORK 127
#define FIRST_MULTICAST_NETWORK 224

enum {
	ICMP_ECHO_REPLY = 0,
	ICMP_UNREACHABLE = 3,
	ICMP_ECHO = 8,
	ICMP_TIME_EXCEEDED = 11,
	ICMP_PARAMETER_PROBLEM = 12,
};

static uint16_t be16(const uint8_t *bytes)
{
	return bytes[0] << 8 | bytes[1];
}

static uint32_t be32(const uint8_t *bytes)
{
	return (uint32_t)be16(bytes) << 16 | be16(bytes + 2);
}

static bool sums_up(const uint8_t *ip)
{
	uint32_t sum = 0;

	for (int i = 0; i < IP_SIZE; i += 2)
		sum += be16(ip + i);
	return sum % UINT16_MAX == 0;
}

static struct tuple addresses_of(const uint8_t *ip)
{
	return (struct tuple){ be32(ip + 12), be32(ip + 16), .protocol = ip[9] };
}

static size_t header_size(uint8_t protocol)
{
	if (protocol == PROTOCOL_TCP)
		return TCP_SIZE;
	return protocol == PROTOCOL_UDP || protocol == PROTOCOL_ICMP ? SHORT_HEADER_SIZE : 0;
}

static void read_ports(struct tuple *tuple, const uint8_t *header)
{
	if (tuple->protocol == PROTOCOL_TCP || tuple->protocol == PROTOCOL_UDP) {
		tuple->source_port = be16(header);
		tuple->destination_port = be16(header + 2);
	} else if (tuple->protocol == PROTOCOL_ICMP &&
		   (header[0] == ICMP_ECHO || header[0] == ICMP_ECHO_REPLY)) {
		tuple->source_port = tuple->destination_port = be16(header + 4);
	}
}

static enum packet_kind parse_tcp(struct packet *packet, const uint8_t *header, size_t size)
{
	uint8_t flags = header[13] & (TCP_FIN | TCP_SYN | TCP_RST | TCP_ACK);
	size_t data_start = (size_t)(header[12] >> 4) * 4;

	if (data_start < TCP_SIZE || data_start > size || !(flags & ~TCP_FIN) ||
	    ((flags & TCP_SYN) && (flags & (TCP_FIN | TCP_RST))))
		return PACKET_MALFORMED;
	packet->tcp.flags = flags;
	packet->tcp.sequence = be32(header + 4);
	packet->tcp.acknowledged = be32(header + 8);
	return PACKET_TCP;
}

/* An error goes to whoever sent the packet that it quotes. */
static enum packet_kind parse_quote(struct packet *packet, const uint8_t *ip, size_t size)
{
	if (size < IP_SIZE + SHORT_HEADER_SIZE || ip[0] != PLAIN_IPV4 || packet->first_fragment ||
	    (be16(ip + 6) & FRAGMENT_OFFSET) || be32(ip + 12) != packet->tuple.destination)
		return PACKET_OTHER_ICMP;
	packet->quoted = addresses_of(ip);
	read_ports(&packet->quoted, ip + IP_SIZE);
	return PACKET_ICMP_ERROR;
}

static enum packet_kind parse_icmp(struct packet *packet, const uint8_t *header, size_t size)
{
	switch (header[0]) {
	case ICMP_ECHO:
		return PACKET_PING;
	case ICMP_ECHO_REPLY:
		return PACKET_PING_ANSWER;
	case ICMP_UNREACHABLE:
	case ICMP_TIME_EXCEEDED:
	case ICMP_PARAMETER_PROBLEM:
		return parse_quote(packet, header + SHORT_HEADER_SIZE, size - SHORT_HEADER_SIZE);
	default:
		return PACKET_OTHER_ICMP;
	}
}

static enum packet_kind parse_transport(struct packet *packet, const uint8_t *header, size_t size)
{
	if (size < header_size(packet->tuple.protocol))
		return PACKET_MALFORMED;
	read_ports(&packet->tuple, header);
	if (packet->tuple.protocol == PROTOCOL_TCP)
		return parse_tcp(packet, header, size);
	if (packet->tuple.protocol == PROTOCOL_ICMP)
		return parse_icmp(packet, header, size);
	return PACKET_DATAGRAM;
}

static enum packet_kind parse_ip(struct packet *packet, const uint8_t *ip, size_t size)
{
	size_t length, offset;

	if (size < IP_SIZE || ip[0] >> 4 != 4 || ip[0] < PLAIN_IPV4)
		return PACKET_MALFORMED;
	if (ip[0] != PLAIN_IPV4)
		return PACKET_OPTIONS;
	length = be16(ip + 2);
	offset = (size_t)(be16(ip + 6) & FRAGMENT_OFFSET) * 8;
	if (length < IP_SIZE || length > size || offset + length > IP_MAX_SIZE || !sums_up(ip) ||
	    ip[12] == LOOPBACK_NETWORK || ip[12] >= FIRST_MULTICAST_NETWORK)
		return PACKET_MALFORMED;

	packet->size = ETHERNET_SIZE + length;
	packet->tuple = addresses_of(ip);
	packet->datagram_id = be16(ip + 4);
	/* No fragment may rewrite the header that the first was judged by. */
	if (offset)
		return offset < header_size(ip[9]) ? PACKET_MALFORMED : PACKET_LATER_FRAGMENT;
	packet->first_fragment = be16(ip + 6) & MORE_FRAGMENTS;
	return parse_transport(packet, ip + IP_SIZE, length - IP_SIZE);
}

static enum packet_kind parse_arp(struct packet *packet, const uint8_t *arp, size_t size)
{
	static const uint8_t ipv4_on_ethernet[] = { 0, 1, 8, 0, MAC_SIZE, 4 };
	enum {
		REQUEST = 1,
		REPLY
	};

	if (size < ARP_SIZE || memcmp(arp, ipv4_on_ethernet, sizeof(ipv4_on_ethernet)) != 0 ||
	    (be16(arp + 6) != REQUEST && be16(arp + 6) != REPLY))
		return PACKET_MALFORMED;
	packet->size = ETHERNET_SIZE + ARP_SIZE;
	return PACKET_ARP;
}

static bool is_one_station(const uint8_t *mac)
{
	return !(mac[0] & 1) && (be32(mac) || be16(mac + 4));
}

void packet_parse(struct packet *packet, const uint8_t *frame, size_t size)
{
	*packet = (struct packet){ .kind = PACKET_MALFORMED };
	if (size < ETHERNET_SIZE || !is_one_station(frame + MAC_SIZE))
		return;
	if (be16(frame + 12) == TYPE_IPV4)
		packet->kind = parse_ip(packet, frame + ETHERNET_SIZE, size - ETHERNET_SIZE);
	else if (be16(frame + 12) == TYPE_ARP)
		packet->kind = parse_arp(packet, frame + ETHERNET_SIZE, size - ETHERNET_SIZE);
	else
		packet->kind = PACKET_FOREIGN;
}
