// SPDX-License-Identifier: BSD-2-Clause
#include <netinet/if_ether.h>
#include <netinet/ip.h>
#include <netinet/ip_icmp.h>
#include <netinet/tcp.h>
#include <netinet/udp.h>

#include "frame.h"

#define PORT_DNS 53
#define PORT_DHCP 67
#define PORT_NTP 123

/* Headers are copied out, as a frame's are not aligned. */
#define TAKE(header, bytes, size) \
	((size) >= sizeof(header) && memcpy(&(header), bytes, sizeof(header)))

static bool is_group(const uint8_t *mac)
{
	return mac[0] & 1;
}

static enum frame_meaning read_arp(const struct catalog *catalog, const struct tap *tap,
				   const uint8_t *bytes, size_t size, struct note *note)
{
	const struct listing *target;
	struct in_addr address;
	struct ether_arp arp;

	if (!TAKE(arp, bytes, size) || arp.arp_hrd != htons(ARPHRD_ETHER) ||
	    arp.arp_pro != htons(ETH_P_IP) || arp.arp_hln != ETH_ALEN ||
	    arp.arp_pln != sizeof(address) || is_group(arp.arp_sha))
		return FRAME_MALFORMED;
	memcpy(&address, arp.arp_tpa, sizeof(address));
	target = catalog_by_address(catalog, address);
	/* A guest that announces its address, or checks that it is free, must get no answer. */
	if (arp.arp_op != htons(ARPOP_REQUEST) || !target || target->tap != tap ||
	    !memcmp(arp.arp_sha, &target->mac, ETH_ALEN) ||
	    !memcmp(arp.arp_spa, arp.arp_tpa, sizeof(address)))
		return FRAME_FOR_GUEST;
	note->service = target - catalog->entries;
	return FRAME_WHO_HAS;
}

static bool read_tcp(const struct ip *ip, const uint8_t *bytes, size_t size, struct note *note)
{
	struct tcphdr tcp;

	if (!TAKE(tcp, bytes, size) || tcp.doff * 4UL < sizeof(tcp) || tcp.doff * 4UL > size)
		return false;
	/* The keeper's own probes have a TTL of 1. */
	if (tcp.rst || (tcp.syn && !tcp.ack && ip->ip_ttl == 1))
		note->kind = NOTE_ASIDE;
	else if (tcp.syn && !tcp.ack)
		note->port = ntohs(tcp.dest);
	else
		note->kind = NOTE_ANSWER;
	return true;
}

static bool read_udp(const struct ip *ip, const uint8_t *bytes, size_t size, struct note *note)
{
	struct udphdr udp;
	uint16_t source;

	if (!TAKE(udp, bytes, size) || ntohs(udp.len) < sizeof(udp) ||
	    (ntohs(udp.len) > size && !(ntohs(ip->ip_off) & IP_MF)))
		return false;
	source = ntohs(udp.source);
	if (source != ntohs(udp.dest) &&
	    (source == PORT_DNS || source == PORT_DHCP || source == PORT_NTP))
		note->kind = NOTE_ANSWER;
	return true;
}

static bool has_right_sum(const uint8_t *header, size_t size)
{
	uint32_t sum = 0;

	for (size_t i = 0; i < size; i += 2)
		sum += header[i] << 8 | header[i + 1];
	return sum % UINT16_MAX == 0;
}

static bool read_ip(const struct listing *entry, const uint8_t *bytes, size_t size,
		    struct note *note)
{
	size_t header;
	struct ip ip;

	if (!TAKE(ip, bytes, size))
		return false;
	header = ip.ip_hl * 4UL;
	if (ip.ip_v != IPVERSION || header < sizeof(ip) || ntohs(ip.ip_len) < header ||
	    ntohs(ip.ip_len) > size || !has_right_sum(bytes, header))
		return false;
	if (ip.ip_dst.s_addr != entry->address.s_addr)
		return true;
	note->kind = NOTE_CALL;
	if (ntohs(ip.ip_off) & IP_OFFMASK)
		return true;
	bytes += header;
	size = ntohs(ip.ip_len) - header;
	if (ip.ip_p == IPPROTO_TCP)
		return read_tcp(&ip, bytes, size, note);
	if (ip.ip_p == IPPROTO_UDP)
		return read_udp(&ip, bytes, size, note);
	if (ip.ip_p == IPPROTO_ICMP && size >= ICMP_MINLEN && bytes[0] != ICMP_ECHO)
		note->kind = NOTE_ASIDE;
	return ip.ip_p != IPPROTO_ICMP || size >= ICMP_MINLEN;
}

enum frame_meaning frame_read(const struct catalog *catalog, const struct tap *tap,
			      const uint8_t *frame, size_t size, struct note *note)
{
	enum frame_meaning meaning = FRAME_FOR_GUEST;
	struct ether_header ethernet;
	const struct listing *entry;

	*note = (struct note){ .kind = NOTE_ASIDE };
	if (!TAKE(ethernet, frame, size) || is_group(ethernet.ether_shost))
		return FRAME_MALFORMED;
	frame += sizeof(ethernet);
	size -= sizeof(ethernet);
	if (ethernet.ether_type == htons(ETH_P_ARP))
		meaning = read_arp(catalog, tap, frame, size, note);
	if (meaning != FRAME_FOR_GUEST)
		return meaning;
	entry = catalog_by_mac(catalog, ethernet.ether_dhost);
	if (!entry || entry->tap != tap)
		return FRAME_FOR_NOBODY;
	note->service = entry - catalog->entries;
	if (ethernet.ether_type == htons(ETH_P_IP) && !read_ip(entry, frame, size, note))
		return FRAME_MALFORMED;
	return FRAME_FOR_GUEST;
}

void frame_answer(const struct listing *entry, const uint8_t *request,
		  uint8_t reply[ARP_FRAME_SIZE])
{
	struct ether_header ethernet = { .ether_type = htons(ETH_P_ARP) };
	struct ether_arp arp;

	memcpy(&arp, request + sizeof(ethernet), sizeof(arp));
	memcpy(ethernet.ether_dhost, arp.arp_sha, ETH_ALEN);
	memcpy(ethernet.ether_shost, &entry->mac, ETH_ALEN);
	arp.arp_op = htons(ARPOP_REPLY);
	memcpy(arp.arp_tha, arp.arp_sha, ETH_ALEN);
	memcpy(arp.arp_tpa, arp.arp_spa, sizeof(arp.arp_tpa));
	memcpy(arp.arp_sha, &entry->mac, ETH_ALEN);
	memcpy(arp.arp_spa, &entry->address, sizeof(arp.arp_spa));
	memset(reply, 0, ARP_FRAME_SIZE);
	memcpy(reply, &ethernet, sizeof(ethernet));
	memcpy(reply + sizeof(ethernet), &arp, sizeof(arp));
}
