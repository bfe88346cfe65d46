// SPDX-License-Identifier: BSD-2-Clause
#include "options.h"

#define LABEL_MAX 63
/* So that any label fits before it. */
#define ZONE_MAX 189
#define DNS_PORT 53

static const struct flag flags[] = {
	{ "--zone", "ZONE", NULL, TEXT(zone), "answer DNS queries for NAME.ZONE" },
	{ "--listen", "ADDRESS", NULL, TEXT(listen), "on ADDRESS, ADDRESS:PORT or [ADDRESS]:PORT" },
	{ "--idle", "SECONDS", NULL, NUMBER(idle_s, 1, 1000000),
	  "put a guest to sleep once it has been idle this long" },
	{ "--sleep", "ACTION", "auto", TEXT(sleep), "by auto, shutdown, destroy, pause or save" },
	{ "--saves", "DIR", "/var/lib/chaos/wake", TEXT(saves), "where saved guests go" },
	{ "--boot", "SECONDS", "60", NUMBER(boot_s, 1, 3600),
	  "hold its traffic at most this long while it starts or shuts down" },
	{ "--rate", "N", "200", NUMBER(starts_per_s, 1, 100000),
	  "start at most N guests a second" },
	{ "--guests", "N", "1000", NUMBER(guests_max, 1, 16384), "have at most N guests in all" },
	{ "--user", "NAME", "nobody", TEXT(user), "who reads the packets" },
	{ "--metrics", "FILE", NULL, TEXT(metrics), "keep counters in FILE, for Prometheus" },
	{ NULL },
};

static const struct usage usage = {
	.program = "chaos-wake",
	.synopsis = "--zone ZONE --listen ADDRESS --idle SECONDS [OPTION...] DIR\n\n"
		    "Start each guest whose config is in DIR when traffic arrives for it.",
	.flags = flags,
	.takes_abbreviations = true,
};

bool is_label(const char *text, size_t length)
{
	return length && length <= LABEL_MAX && strspn(text, WORD_CHARACTERS) >= length;
}

static int check_zone(const char *text)
{
	const char *label = text;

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

static int take_action(struct options *options, const char *text)
{
	static const char *const actions[] = { "auto", "shutdown", "destroy", "pause", "save" };

	for (options->action = 0; options->action < COUNT_OF(actions); options->action++)
		if (!strcmp(text, actions[options->action]))
			return 0;
	return report("--sleep takes auto, shutdown, destroy, pause or save, not \"%s\"", text);
}

int options_parse(struct options *options, int argc, char **argv)
{
	int result;

	*options = (struct options){ 0 };
	result = flags_parse(&usage, options, argc, argv);
	if (result)
		return result;
	if (!options->zone || !options->listen || !options->idle_s)
		return report("%s is needed (see --help)", !options->zone   ? "--zone" :
							   !options->listen ? "--listen" :
									      "--idle");
	if (check_zone(options->zone) || take_action(options, options->sleep))
		return -1;
	if (!parse_socket_address(options->listen, DNS_PORT, &options->address))
		return report("--listen takes an IP address and perhaps a port, not \"%s\"",
			      options->listen);
	if (!argv[1] || argv[2])
		return report("name one folder of configs (see --help)");
	options->folder = argv[1];
	return 0;
}
