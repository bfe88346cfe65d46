// SPDX-License-Identifier: BSD-2-Clause
/* The chaos command: find the verb, and run it or explain it. */
#include "cli.h"

/* A verb is one word or two. `used` gets how many. */
static const struct verb *find_verb(char **words, int *used)
{
	const struct verb *short_for;

	for (const struct verb *const *verb = verbs; *verb; verb++) {
		const char *name = (*verb)->name;
		size_t length = strcspn(name, " ");

		if (strlen(words[0]) != length || strncmp(words[0], name, length) != 0)
			continue;
		*used = name[length] ? 2 : 1;
		if (!name[length] || (words[1] && !strcmp(words[1], name + length + 1)))
			return *verb;
	}
	short_for = unknown_expand(words[0]);
	if (short_for)
		*used = 1;
	return short_for;
}

static int refuse_second_word(const char *first)
{
	const char *last = NULL;
	size_t length = strlen(first);
	char list[128] = "";

	for (const struct verb *const *verb = verbs; *verb; verb++) {
		if (strncmp((*verb)->name, first, length) != 0 || (*verb)->name[length] != ' ')
			continue;
		if (last)
			snprintf(list + strlen(list), sizeof(list) - strlen(list), "%s%s",
				 *list ? ", " : "", last);
		last = (*verb)->name + length + 1;
	}
	return fail_usage("%s takes %s or %s", first, list, last ?: "");
}

static bool asks_for_help(const char *word)
{
	return !strcmp(word, "help") || !strcmp(word, "--help") || !strcmp(word, "-h");
}

static int run(int argc, char **argv)
{
	bool help = argc > 1 && asks_for_help(argv[1]);
	char **words = argv + 1 + help;
	const struct verb *verb;
	int used = 0;

	if (argc < 2)
		return fail_with("no verb was given (see \"chaos help\")");
	if (!strcmp(argv[1], "--version")) {
		puts("chaos " CHAOS_VERSION);
		return EXIT_SUCCESS;
	}
	if (!strcmp(argv[1], "-N"))
		return xl_may_take((const char *const *)words) ?
			       xl_hand_over() :
			       fail_with("xl's -N is not supported: use \"chaos create --dryrun\"");
	verb = words[0] ? find_verb(words, &used) : NULL;
	if (verb)
		return help ? help_verb(verb) : command_run(verb, argc - used, argv + used);
	if (!words[0] || (used && (help || (words[1] && asks_for_help(words[1])))))
		return help_all();
	if (used)
		return refuse_second_word(words[0]);
	return unknown_run((const char *const *)words);
}

/* xl takes these before the verb. They only change what it logs, or mean nothing today. */
static bool is_ignored(const char *word)
{
	return word[0] == '-' && word[1] && !word[1 + strspn(word + 1, "vftT")];
}

int main(int argc, char **argv)
{
	int status;

	xl_note_arguments(argc, argv);
	for (; argc > 1 && is_ignored(argv[1]); argc--)
		argv++;
	status = run(argc, argv);
	if (fflush(stdout) || ferror(stdout))
		return fail_with("cannot write the output: %m");
	return status;
}
