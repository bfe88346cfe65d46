// SPDX-License-Identifier: BSD-2-Clause
#include "guests/tlsproxy/settings.h"

#include "core/clock.h"
#include "core/cmdline.h"
#include "core/power.h"
#include "net/address.h"

#define MAX_SECONDS (7 * 86400)

static uint32_t number(const char *prefix, uint32_t usual, uint32_t max)
{
	struct span text;
	uint32_t value;

	if (!cmdline_find(prefix, &text))
		return usual;
	if (!span_to_number(text, max, &value) || !value)
		panic("bad word \"%s%.*s\": give a number from 1 to %u", prefix, text.length,
		      text.text, max);
	return value;
}

static bool parse_backend(struct span text, struct settings *settings)
{
	struct address own = address_from_cmdline();
	uint32_t address, port;

	if (!address_take_host(&text, &address) || address == own.host || !span_take(&text, ":") ||
	    !span_to_number(text, UINT16_MAX, &port) || !port)
		return false;
	if (((address ^ own.host) & own.netmask) && !own.gateway)
		panic("the backend is on another network: add gw=ADDRESS to the command line");
	settings->backend.addr = lwip_htonl(address);
	settings->backend_port = port;
	return true;
}

struct settings settings_from_cmdline(void)
{
	struct settings settings = {
		.port = number("port=", 443, UINT16_MAX),
		.handshake_time = number("handshake=", 10, MAX_SECONDS) * SECOND,
		.idle_time = number("idle=", 600, MAX_SECONDS) * SECOND,
	};
	struct span *name = &settings.backend_name;

	if (!cmdline_find("backend=", name))
		panic("no backend: add backend=ADDRESS:PORT to the command line");
	if (!parse_backend(*name, &settings))
		panic("bad backend \"backend=%.*s\": give another host's address and a port, as in backend=198.18.0.3:80",
		      name->length, name->text);
	return settings;
}
