// SPDX-License-Identifier: BSD-2-Clause
#include "flags.h"

#include <arpa/inet.h>

bool parse_number(const char *text, uint32_t least, uint32_t most, uint32_t *number)
{
	unsigned long value = strtoul(text, NULL, 10);

	if (!*text || text[strspn(text, DIGITS)] || value < least || value > most)
		return false;
	*number = value;
	return true;
}

bool parse_socket_address(const char *text, uint16_t fallback, union socket_address *address)
{
	char host[INET6_ADDRSTRLEN + sizeof("[]:65535")], *colon;
	bool is_bracketed = *text == '[';
	uint32_t port = fallback;

	if (strlcpy(host, text + is_bracketed, sizeof(host)) >= sizeof(host))
		return false;
	colon = is_bracketed ? strstr(host, "]:") : strchr(host, ':');
	if (colon && (is_bracketed || colon == strrchr(host, ':'))) {
		*colon = '\0';
		if (!parse_number(colon + 1 + is_bracketed, fallback ? 1 : 0, UINT16_MAX, &port))
			return false;
	} else if (is_bracketed || !fallback) {
		return false;
	}
	address->v4 = (struct sockaddr_in){ AF_INET, .sin_port = htons(port) };
	if (!is_bracketed && inet_pton(AF_INET, host, &address->v4.sin_addr) == 1)
		return true;
	address->v6 = (struct sockaddr_in6){ AF_INET6, .sin6_port = htons(port) };
	return inet_pton(AF_INET6, host, &address->v6.sin6_addr) == 1;
}

static int set(void *options, const struct flag *flag, const char *value)
{
	void *field = (char *)options + flag->offset;

	if (!flag->most)
		*(const char **)field = value;
	else if (!parse_number(value, flag->least, flag->most, field))
		return report("%s takes a number from %u to %u, not \"%s\"", flag->name,
			      flag->least, flag->most, value);
	return 0;
}

static void print_help(const struct usage *usage)
{
	printf("usage: %s %s\n\n", usage->program, usage->synopsis);
	for (const struct flag *flag = usage->flags; flag->name; flag++) {
		printf("  %s %-*s %s", flag->name, 22 - (int)strlen(flag->name), flag->value,
		       flag->help);
		if (flag->fallback)
			printf(" (%s)", flag->fallback);
		putchar('\n');
	}
}

static const struct flag *find(const struct usage *usage, const char *word, size_t length)
{
	const struct flag *found = NULL;
	int count = 0;

	for (const struct flag *flag = usage->flags; flag->name; flag++) {
		if (strncmp(flag->name, word, length) != 0)
			continue;
		if (!flag->name[length])
			return flag;
		found = flag;
		count++;
	}
	return usage->takes_abbreviations && count == 1 ? found : NULL;
}

/* Both "--flag VALUE" and "--flag=VALUE". Returns how many arguments that took, or -1. */
static int take(const struct usage *usage, void *options, char **arguments)
{
	const char *word = arguments[0], *equals = strchrnul(word, '=');
	const char *value = *equals ? equals + 1 : arguments[1];
	const struct flag *flag = find(usage, word, equals - word);

	if (!flag)
		return report("unknown option \"%.*s\" (see --help)", word[1] == '-' ? INT_MAX : 2,
			      word);
	if (!value)
		return report("%s needs a value", flag->name);
	if (set(options, flag, value))
		return -1;
	return *equals ? 1 : 2;
}

int flags_parse(const struct usage *usage, void *options, int argc, char **argv)
{
	char **others = argv + 1;
	bool has_flags = true;

	for (const struct flag *flag = usage->flags; flag->name; flag++)
		if (flag->fallback)
			set(options, flag, flag->fallback);
	for (int i = 1, taken; i < argc; i += taken) {
		taken = 1;
		if (!has_flags || argv[i][0] != '-' || !argv[i][1]) {
			*others++ = argv[i];
		} else if (!strcmp(argv[i], "--")) {
			has_flags = false;
		} else if (!strcmp(argv[i], "--help") || !strcmp(argv[i], "-h")) {
			print_help(usage);
			return 1;
		} else if (!strcmp(argv[i], "--version")) {
			printf("%s " CHAOS_VERSION "\n", usage->program);
			return 1;
		} else {
			taken = take(usage, options, &argv[i]);
			if (taken < 0)
				return -1;
		}
	}
	*others = NULL;
	return 0;
}
