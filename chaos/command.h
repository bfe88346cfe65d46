/* SPDX-License-Identifier: BSD-2-Clause */
/* How a verb describes itself, and what it is given. Verbs are listed in verbs.c. */
#ifndef CHAOS_COMMAND_H
#define CHAOS_COMMAND_H

#include <limits.h>
#include <stdbool.h>

#include "base/cleanup.h"
#include "chaos.h"

#define EXIT_USAGE 2
#define OPTIONS_MAX 16
#define READY_TIMEOUT_MS 60000 /* for --wait, unless --timeout says otherwise */
#define ANY INT_MAX
#define UNUSED __attribute__((unused))

struct verb_option {
	const char *letter; /* such as "-f", or NULL */
	const char *name; /* such as "--defconfig", or NULL */
	const char *value; /* such as "FILE", or NULL if it takes none */
	const char *text; /* what it does, or why it is refused */
	bool is_refused; /* xl has it, and chaos does not */
	bool is_repeated; /* each use counts. A verb has at most one such */
};

/* clang-format off */
#define OPTION(letter, name, value, purpose) { letter, name, value, purpose, false, false }
#define REPEATED(name, value, purpose) { NULL, name, value, purpose, false, true }
#define REFUSED(letter, name, value, why) { letter, name, value, why, true, false }
/* As a verb's last fields. Arrays of the full size would cost each start a dozen page faults. */
#define OPTIONS(...) \
	.options = (const struct verb_option[]){ __VA_ARGS__ }, \
	.option_count = OPTIONS_FIT(COUNT_OF(((struct verb_option[]){ __VA_ARGS__ })))
#define OPTIONS_FIT(count) sizeof(char[(count) <= OPTIONS_MAX ? (int)(count) : -1])
/* clang-format on */
#define IGNORED(letter, name) OPTION(letter, name, NULL, "As for xl. It has no effect")
#define JSON_OPTION OPTION(NULL, "--json", NULL, "Print JSON")
#define TIMEOUT_OPTION OPTION(NULL, "--timeout", "SECONDS", "The longest that --wait waits")

struct command;

struct verb {
	const char *name; /* one word or two */
	const char *usage;
	const char *purpose;
	int least, most; /* words */
	/* One of these two, which return the exit status. `act` gets the first word's guest. */
	int (*run)(const struct command *command);
	int (*act)(const struct command *command, const struct chaos_guest *guest);
	const struct verb_option *options; /* see OPTIONS() */
	int option_count;
};

struct command {
	const struct verb *verb;
	const char *values[OPTIONS_MAX]; /* by the verb's options; "" for one that takes none */
	const char **repeated; /* the values of its REPEATED() option; ends with NULL */
	int timeout_ms; /* from TIMEOUT_OPTION, or -1 */
	int count;
	const char *const *words; /* the arguments that are not options; ends with NULL */
	struct chaos_host *host; /* only for `act` */
};

/* `option` is a letter or a name, with its dashes. The value is NULL if it was not given. */
const char *option_value(const struct command *command, const char *option);
bool given(const struct command *command, const char *option);

/* Read the arguments and run the verb. argv[0] is the verb's last word. */
int command_run(const struct verb *verb, int argc, char **argv);

#endif
