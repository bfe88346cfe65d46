// SPDX-License-Identifier: BSD-2-Clause
#include "net/address.h"

#include "core/cmdline.h"
#include "core/power.h"

#define LOOPBACK_NETWORK 127
#define FIRST_MULTICAST_NETWORK 224

static bool take_dotted_quad(struct span *text, uint32_t *address)
{
	uint32_t part;

	*address = 0;
	for (int i = 0; i < 4; i++) {
		if ((i && !span_take(text, ".")) || !span_take_number(text, UINT8_MAX, &part))
			return false;
		*address = *address << 8 | part;
	}
	return true;
}

static bool can_be_a_host(uint32_t address, uint32_t netmask)
{
	uint32_t network = address >> 24, hosts = ~netmask;

	if (!network || network == LOOPBACK_NETWORK || network >= FIRST_MULTICAST_NETWORK)
		return false;
	/* A /31 and a /32 set no addresses aside. */
	return hosts <= 1 || ((address & hosts) && (address & hosts) != hosts);
}

bool address_take_host(struct span *text, uint32_t *address)
{
	return take_dotted_quad(text, address) && can_be_a_host(*address, UINT32_MAX);
}

static bool parse_ip(struct span text, struct address *address)
{
	uint32_t prefix;

	if (!take_dotted_quad(&text, &address->host) || !span_take(&text, "/") ||
	    !span_to_number(text, 32, &prefix) || !prefix)
		return false;
	address->netmask = UINT32_MAX << (32 - prefix);
	return can_be_a_host(address->host, address->netmask);
}

/* A gateway outside the prefix is taken to be on the link, as a /32 needs. */
static bool parse_gateway(struct span text, struct address *address)
{
	return take_dotted_quad(&text, &address->gateway) && !text.length &&
	       can_be_a_host(address->gateway, UINT32_MAX) && address->gateway != address->host;
}

struct address address_from_cmdline(void)
{
	struct address address = { 0 };
	struct span text;

	if (!cmdline_find("ip=", &text))
		panic("no address: add ip=ADDRESS/PREFIX to the command line");
	if (!parse_ip(text, &address))
		panic("bad address \"ip=%.*s\": give a host's address and prefix, as in ip=198.18.0.2/16",
		      text.length, text.text);
	if (cmdline_find("gw=", &text) && !parse_gateway(text, &address))
		panic("bad gateway \"gw=%.*s\": give another host's address, as in gw=198.18.0.1",
		      text.length, text.text);
	return address;
}

int address_name_servers(uint32_t servers[ADDRESS_NAME_SERVERS])
{
	struct span text, rest;

	if (!cmdline_find("dns=", &text))
		return 0;
	rest = text;
	for (int count = 0; count < ADDRESS_NAME_SERVERS; count++) {
		if ((count && !span_take(&rest, ",")) ||
		    !take_dotted_quad(&rest, &servers[count]) ||
		    !can_be_a_host(servers[count], UINT32_MAX))
			break;
		if (!rest.length)
			return count + 1;
	}
	panic("bad name server \"dns=%.*s\": give one or two addresses, as in dns=198.18.0.1",
	      text.length, text.text);
}
