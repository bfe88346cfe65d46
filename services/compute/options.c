// SPDX-License-Identifier: BSD-2-Clause
#include "options.h"

#include <arpa/inet.h>
#include <limits.h>
#include <net/if.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "report.h"

#define LISTEN "127.0.0.1:8470"
#define IMAGE "/share/chaos/images/minipython"
#define DIGITS "0123456789"
#define WORD_CHARACTERS DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-"
/* For the interpreter, its stack, the network and a small heap. */
#define OVERHEAD_MIB 3

#define TEXT(field) offsetof(struct options, field), 0, 0
#define NUMBER(field, least, most) offsetof(struct options, field), least, most

static const struct setting {
	const char *flag;
	const char *value;
	const char *fallback;
	size_t offset;
	uint32_t least, most; /* 0 and 0 for text */
	const char *help;
} settings[] = {
	{ "--listen", "ADDRESS:PORT", LISTEN, TEXT(listen), "where to listen" },
	{ "--time-ms", "N", "10000", NUMBER(time_ms, 1, 86400000), "how long a program may run" },
	{ "--memory-mib", "N", "8", NUMBER(memory_mib, 4, 1024), "each VM's memory" },
	{ "--output-bytes", "N", "262144", NUMBER(output_bytes, 0, 64 * MEBIBYTE),
	  "how much a program may print" },
	{ "--program-bytes", "N", "262144", NUMBER(program_bytes, 1, 64 * MEBIBYTE),
	  "the largest program" },
	{ "--vms", "N", "16", NUMBER(vms, 1, 1000), "programs that run at once" },
	{ "--queue", "N", "64", NUMBER(queue, 0, 10000), "programs that may wait for a VM" },
	{ "--connections", "N", "128", NUMBER(connections, 1, 20000), "clients served at once" },
	{ "--pool", "N", "32", NUMBER(pool, 0, 16384), "shells that chaosd keeps ready" },
	{ "--bridge", "NAME", NULL, TEXT(bridge), "give each VM a vif on this bridge" },
	{ "--ip", "ADDRESS/PREFIX", NULL, TEXT(ip), "the first of the VMs' addresses" },
	{ "--gateway", "ADDRESS", NULL, TEXT(gateway), "their gateway" },
	{ "--dns", "ADDRESS", NULL, TEXT(dns), "their name server" },
	{ "--image", "FILE", NULL, TEXT(image), "the guest, if not the installed one" },
	{ "--instance", "NAME", NULL, TEXT(instance), "run beside another " PROGRAM },
	{ NULL },
};

bool parse_number(const char *text, uint32_t least, uint32_t most, uint32_t *number)
{
	unsigned long value = strtoul(text, NULL, 10);

	if (!*text || text[strspn(text, DIGITS)] || value < least || value > most)
		return false;
	*number = value;
	return true;
}

static int set(struct options *options, const struct setting *setting, const char *value)
{
	void *field = (char *)options + setting->offset;

	if (!setting->most)
		*(const char **)field = value;
	else if (!parse_number(value, setting->least, setting->most, field))
		return report("%s takes a number from %u to %u, not \"%s\"", setting->flag,
			      setting->least, setting->most, value);
	return 0;
}

static void print_help(void)
{
	puts("usage: " PROGRAM " [OPTION...]\n\n"
	     "Run each Python program that is sent to POST /run in a VM of its own.\n");
	for (const struct setting *setting = settings; setting->flag; setting++) {
		printf("  %s %-*s %s", setting->flag, 22 - (int)strlen(setting->flag),
		       setting->value, setting->help);
		if (setting->fallback)
			printf(" (%s)", setting->fallback);
		putchar('\n');
	}
}

/* Both "--flag VALUE" and "--flag=VALUE". Returns how many arguments that took, or -1. */
static int take_option(struct options *options, char **arguments)
{
	size_t length = strcspn(arguments[0], "=");
	bool is_joined = arguments[0][length];
	const char *value = is_joined ? arguments[0] + length + 1 : arguments[1];

	for (const struct setting *setting = settings; setting->flag; setting++) {
		if (strncmp(setting->flag, arguments[0], length) != 0 || setting->flag[length])
			continue;
		if (!value)
			return report("%s needs a value", setting->flag);
		return set(options, setting, value) ? -1 : 2 - is_joined;
	}
	return report("unknown option \"%s\" (see --help)", arguments[0]);
}

static bool parse_address(int family, const char *text, size_t length, void *address)
{
	char copy[INET6_ADDRSTRLEN] = "";

	return length < sizeof(copy) && inet_pton(family, memcpy(copy, text, length), address) == 1;
}

static bool parse_listen(struct options *options)
{
	const char *text = options->listen, *colon = strrchr(text, ':');
	uint32_t port;

	if (!colon || !parse_number(colon + 1, 0, UINT16_MAX, &port))
		return false;
	if (text[0] == '[' && colon[-1] == ']') {
		options->address.v6 = (struct sockaddr_in6){ AF_INET6, .sin6_port = htons(port) };
		return parse_address(AF_INET6, text + 1, colon - text - 2,
				     &options->address.v6.sin6_addr);
	}
	options->address.v4 = (struct sockaddr_in){ AF_INET, .sin_port = htons(port) };
	return parse_address(AF_INET, text, colon - text, &options->address.v4.sin_addr);
}

static int check_range(struct options *options)
{
	const char *slash = strchr(options->ip, '/');
	struct in_addr first;
	uint32_t hosts;

	if (!slash || !parse_address(AF_INET, options->ip, slash - options->ip, &first) ||
	    !parse_number(slash + 1, 1, 30, &options->prefix))
		return report("--ip takes an address and a prefix, as in 10.0.0.2/24, not \"%s\"",
			      options->ip);
	options->first_ip = ntohl(first.s_addr);
	hosts = UINT32_MAX >> options->prefix;
	if (!(options->first_ip & hosts) || (options->first_ip & hosts) + options->vms > hosts)
		return report("--ip %s does not start a run of %u host addresses, one for each VM",
			      options->ip, options->vms);
	return 0;
}

static int check_neighbour(const struct options *options, const char *flag, const char *text)
{
	struct in_addr address;

	if (!text)
		return 0;
	if (!options->bridge)
		return report("%s needs --bridge", flag);
	if (inet_pton(AF_INET, text, &address) != 1)
		return report("%s takes an IPv4 address, not \"%s\"", flag, text);
	if (ntohl(address.s_addr) - options->first_ip < options->vms)
		return report("%s %s is one of the %u addresses that --ip gives the VMs", flag,
			      text, options->vms);
	return 0;
}

static bool is_word(const char *text, const char *characters, size_t longest)
{
	return *text && strlen(text) <= longest && !text[strspn(text, characters)];
}

/* Found from the program's own place, so that one build serves any PREFIX. */
static const char *installed_image(void)
{
	static char path[PATH_MAX + sizeof(IMAGE)];
	char *end = realpath("/proc/self/exe", path) ? strrchr(path, '/') : NULL;

	if (end)
		end = memrchr(path, '/', end - path);
	if (!end)
		return "/usr" IMAGE;
	memcpy(end, IMAGE, sizeof(IMAGE));
	return path;
}

static int check(struct options *options)
{
	unsigned long needed =
		OVERHEAD_MIB +
		(options->program_bytes + options->output_bytes + MEBIBYTE - 1) / MEBIBYTE;

	if (!parse_listen(options))
		return report("--listen takes ADDRESS:PORT or [ADDRESS]:PORT, not \"%s\"",
			      options->listen);
	if (options->memory_mib < needed)
		return report("a VM holds its program and its output, so these limits need "
			      "--memory-mib %lu or more",
			      needed);
	if (options->instance && !is_word(options->instance, WORD_CHARACTERS, INSTANCE_MAX))
		return report("--instance takes up to %d letters, digits, - and _, not \"%s\"",
			      INSTANCE_MAX, options->instance);
	if (!options->bridge != !options->ip)
		return report("--bridge and --ip go together");
	if (options->bridge && !is_word(options->bridge, WORD_CHARACTERS ".", IFNAMSIZ - 1))
		return report("--bridge takes the name of a bridge, not \"%s\"", options->bridge);
	if ((options->ip && check_range(options)) ||
	    check_neighbour(options, "--gateway", options->gateway))
		return -1;
	return check_neighbour(options, "--dns", options->dns);
}

int options_parse(struct options *options, int argc, char **argv)
{
	*options = (struct options){ .listen = LISTEN };
	for (const struct setting *setting = settings; setting->flag; setting++)
		if (setting->fallback)
			set(options, setting, setting->fallback);

	for (int i = 1, taken; i < argc; i += taken) {
		if (!strcmp(argv[i], "--help") || !strcmp(argv[i], "-h")) {
			print_help();
			return 1;
		}
		if (!strcmp(argv[i], "--version")) {
			puts(PROGRAM " " CHAOS_VERSION);
			return 1;
		}
		taken = take_option(options, &argv[i]);
		if (taken < 0)
			return -1;
	}
	if (!options->image)
		options->image = installed_image();
	return check(options);
}
