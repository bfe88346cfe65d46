/* SPDX-License-Identifier: BSD-2-Clause */
/* Reading a command line into a `struct options`, and printing its help, from one table. */
#ifndef SERVICES_FLAGS_H
#define SERVICES_FLAGS_H

#include <netinet/in.h>

#include "services.h"

#define DIGITS "0123456789"
#define WORD_CHARACTERS DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-"

struct flag {
	const char *name;
	const char *value;
	const char *fallback;
	size_t offset;
	uint32_t least, most; /* 0 and 0 for text */
	const char *help;
};

/* The three middle fields, for a `const char *` or a uint32_t. */
#define TEXT(field) offsetof(struct options, field), 0, 0
#define NUMBER(field, least, most) offsetof(struct options, field), least, most

struct usage {
	const char *program;
	const char *synopsis; /* what follows the program's name in the help, up to the flags */
	const struct flag *flags; /* ends with zeros */
	bool takes_abbreviations;
};

union socket_address {
	struct sockaddr any;
	struct sockaddr_in v4;
	struct sockaddr_in6 v6;
};

/*
 * The arguments that are not flags move to the front, from argv[1], and end with NULL. Returns 0,
 * or 1 after --help or --version, or -1 after a message.
 */
int flags_parse(const struct usage *usage, void *options, int argc, char **argv);

/* Decimal digits and nothing else. */
bool parse_number(const char *text, uint32_t least, uint32_t most, uint32_t *number);
/* ADDRESS:PORT or [ADDRESS]:PORT. With a `fallback` the port may be left out, and may not be 0. */
bool parse_socket_address(const char *text, uint16_t fallback, union socket_address *address);

#endif
