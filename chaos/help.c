// SPDX-License-Identifier: BSD-2-Clause
/* Help, made from the verbs' own tables. */
#include "cli.h"

#define SPELLING_WIDTH 24

int help_all(void)
{
	puts("usage: chaos VERB [OPTION...] [ARGUMENT...]\n");
	for (const struct verb *const *verb = verbs; *verb; verb++)
		printf("  %-16s %s\n", (*verb)->name, (*verb)->purpose);
	puts("\nA GUEST is a name or a domain id. \"chaos help VERB\" tells more.");
	return EXIT_SUCCESS;
}

static void print_option(const struct verb_option *option)
{
	const char *between = !option->name ? "" : option->letter ? ", " : "    ";
	char spelling[64];

	snprintf(spelling, sizeof(spelling), "%s%s%s%s%s", option->letter ?: "", between,
		 option->name ?: "", option->value ? " " : "", option->value ?: "");
	if (strlen(spelling) > SPELLING_WIDTH)
		printf("  %s\n  %*s %s\n", spelling, SPELLING_WIDTH, "", option->text);
	else
		printf("  %-*s %s\n", SPELLING_WIDTH, spelling, option->text);
}

int help_verb(const struct verb *verb)
{
	/* Those that are refused come last. */
	bool has_options = verb->option_count && !verb->options[0].is_refused;

	printf("usage: chaos %s%s%s%s\n\n%s.\n%s", verb->name, has_options ? " [OPTION...]" : "",
	       verb->usage[0] ? " " : "", verb->usage, verb->purpose, has_options ? "\n" : "");
	for (int i = 0; i < verb->option_count; i++)
		if (!verb->options[i].is_refused)
			print_option(&verb->options[i]);
	return EXIT_SUCCESS;
}
