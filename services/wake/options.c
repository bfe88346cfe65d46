// SPDX-License-Identifier: BSD-2-Clause
#include "options.h"

#include <arpa/inet.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define LABEL_CHARACTERS DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-"
#define LABEL_MAX 63
/* So that any label fits before it. */
#define ZONE_MAX 189
#define DNS_PORT 53

static const char help[] =
	"usage: chaos-wake --zone ZONE --listen ADDRESS --idle SECONDS [OPTION...] DIR\n\n"
	"Start each guest whose config is in DIR when traffic arrives for it.\n\n"
	"  --zone ZONE        answer DNS queries for NAME.ZONE\n"
	"  --listen ADDRESS   on ADDRESS, ADDRESS:PORT or [ADDRESS]:PORT\n"
	"  --idle SECONDS     put a guest to sleep once it has been idle this long\n"
	"  --sleep ACTION     by auto, shutdown, destroy, pause or save (auto)\n"
	"  --saves DIR        where saved guests go (/var/lib/chaos/wake)\n"
	"  --boot SECONDS     hold its traffic at most this long while it starts or shuts down (60)\n"
	"  --rate N           start at most N guests a second (200)\n"
	"  --guests N         have at most N guests in all (1000)\n"
	"  --user NAME        who reads the packets (nobody)\n"
	"  --metrics FILE     keep counters in FILE, for Prometheus";

static const struct option flags[] = {
	{ "zone", required_argument, NULL, 'z' },
	{ "listen", required_argument, NULL, 'l' },
	{ "idle", required_argument, NULL, 'i' },
	{ "sleep", required_argument, NULL, 's' },
	{ "saves", required_argument, NULL, 'S' },
	{ "boot", required_argument, NULL, 'b' },
	{ "rate", required_argument, NULL, 'r' },
	{ "guests", required_argument, NULL, 'g' },
	{ "user", required_argument, NULL, 'u' },
	{ "metrics", required_argument, NULL, 'm' },
	{ "help", no_argument, NULL, 'h' },
	{ "version", no_argument, NULL, 'V' },
	{ 0 },
};

bool is_label(const char *text, size_t length)
{
	return length && length <= LABEL_MAX && strspn(text, LABEL_CHARACTERS) >= length;
}

static bool parse_number(const char *text, uint32_t most, uint32_t *number)
{
	unsigned long value = strtoul(text, NULL, 10);

	*number = value;
	return !text[strspn(text, DIGITS)] && value && value <= most;
}

static int take_number(const char *flag, const char *text, uint32_t most, uint32_t *number)
{
	if (parse_number(text, most, number))
		return 0;
	return report("%s takes a number from 1 to %u, not \"%s\"", flag, most, text);
}

static int take_zone(struct options *options, const char *text)
{
	const char *label = text;

	options->zone = text;
	do {
		size_t length = strcspn(label, ".");

		if (!is_label(label, length) || strlen(text) > ZONE_MAX)
			return report("--zone takes a domain of up to %d bytes, such as "
				      "guests.internal, not \"%s\"",
				      ZONE_MAX, text);
		label += length + (label[length] == '.');
	} while (*label);
	return 0;
}

static bool parse_listen(union socket_address *address, const char *text)
{
	char host[INET6_ADDRSTRLEN + sizeof("[]:65535")], *colon;
	uint32_t port = DNS_PORT;
	bool is_bracketed = *text == '[';

	if (snprintf(host, sizeof(host), "%s", text + is_bracketed) >= (int)sizeof(host))
		return false;
	colon = is_bracketed ? strstr(host, "]:") : strchr(host, ':');
	if (colon && (is_bracketed || colon == strrchr(host, ':'))) {
		*colon = '\0';
		if (!parse_number(colon + 1 + is_bracketed, UINT16_MAX, &port))
			return false;
	} else if (is_bracketed) {
		return false;
	}
	address->v4 = (struct sockaddr_in){ AF_INET, .sin_port = htons(port) };
	if (inet_pton(AF_INET, host, &address->v4.sin_addr) == 1)
		return true;
	address->v6 = (struct sockaddr_in6){ AF_INET6, .sin6_port = htons(port) };
	return inet_pton(AF_INET6, host, &address->v6.sin6_addr) == 1;
}

static int take_action(struct options *options, const char *text)
{
	static const char *const actions[] = { "auto", "shutdown", "destroy", "pause", "save" };

	for (options->action = 0; options->action < COUNT_OF(actions); options->action++)
		if (!strcmp(text, actions[options->action]))
			return 0;
	return report("--sleep takes auto, shutdown, destroy, pause or save, not \"%s\"", text);
}

static int take(struct options *options, int flag, const char *value, const char *argument)
{
	switch (flag) {
	case 'z':
		return take_zone(options, value);
	case 'l':
		options->listen = value;
		if (parse_listen(&options->address, value))
			return 0;
		return report("--listen takes an IP address and perhaps a port, not \"%s\"", value);
	case 'i':
		return take_number("--idle", value, 1000000, &options->idle_s);
	case 's':
		return take_action(options, value);
	case 'S':
		options->saves = value;
		return 0;
	case 'b':
		return take_number("--boot", value, 3600, &options->boot_s);
	case 'r':
		return take_number("--rate", value, 100000, &options->starts_per_s);
	case 'g':
		return take_number("--guests", value, 16384, &options->guests_max);
	case 'u':
		options->user = value;
		return 0;
	case 'm':
		options->metrics = value;
		return 0;
	case 'h':
	case 'V':
		puts(flag == 'h' ? help : "chaos-wake " CHAOS_VERSION);
		return 1;
	case ':':
		return report("%s needs a value", argument);
	default:
		return report("unknown option \"%s\" (see --help)", argument);
	}
}

int options_parse(struct options *options, int argc, char **argv)
{
	int flag, result = 0;

	*options = (struct options){ .saves = "/var/lib/chaos/wake",
				     .boot_s = 60,
				     .starts_per_s = 200,
				     .guests_max = 1000,
				     .user = "nobody" };
	optind = 0;
	while (!result && (flag = getopt_long(argc, argv, ":h", flags, NULL)) != -1) {
		char letter[] = { '-', (char)optopt, '\0' };

		result = take(options, flag, optarg,
			      flag == '?' && optopt ? letter : argv[optind - 1]);
	}
	if (result)
		return result;
	if (!options->zone || !options->listen || !options->idle_s)
		return report("%s is needed (see --help)", !options->zone   ? "--zone" :
							   !options->listen ? "--listen" :
									      "--idle");
	if (optind != argc - 1)
		return report("name one folder of configs (see --help)");
	options->folder = argv[optind];
	return 0;
}
