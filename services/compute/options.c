// SPDX-License-Identifier: BSD-2-Clause
#include <arpa/inet.h>
#include <net/if.h>

#include "options.h"

#define IMAGE "/share/chaos/images/minipython"
/* For the interpreter, its stack, the network and a small heap. */
#define OVERHEAD_MIB 3

static const struct flag flags[] = {
	{ "--listen", "ADDRESS:PORT", "127.0.0.1:8470", TEXT(listen), "where to listen" },
	{ "--time-ms", "N", "10000", NUMBER(time_ms, 1, 86400000), "how long a program may run" },
	{ "--memory-mib", "N", "8", NUMBER(memory_mib, 4, 1024), "each VM's memory" },
	{ "--output-bytes", "N", "262144", NUMBER(output_bytes, 0, 64 * MIB),
	  "how much a program may print" },
	{ "--program-bytes", "N", "262144", NUMBER(program_bytes, 1, 64 * MIB),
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

static const struct usage usage = {
	.program = PROGRAM,
	.synopsis =
		"[OPTION...]\n\nRun each Python program that is sent to POST /run in a VM of its own.",
	.flags = flags,
};

static int check_range(struct options *options)
{
	const char *slash = strchr(options->ip, '/');
	char text[INET_ADDRSTRLEN + 1];
	struct in_addr first;
	uint32_t hosts;

	snprintf(text, sizeof(text), "%.*s", (int)strcspn(options->ip, "/"), options->ip);
	if (!slash || inet_pton(AF_INET, text, &first) != 1 ||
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
		OVERHEAD_MIB + (options->program_bytes + options->output_bytes + MIB - 1) / MIB;

	if (!parse_socket_address(options->listen, 0, &options->address))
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
	int result;

	*options = (struct options){ 0 };
	result = flags_parse(&usage, options, argc, argv);
	if (result)
		return result;
	if (argv[1])
		return report("unknown option \"%s\" (see --help)", argv[1]);
	if (!options->image)
		options->image = installed_image();
	return check(options);
}
