// SPDX-License-Identifier: BSD-2-Clause
/* The chaos command: one table of verbs drives both dispatch and help. */
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "output.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define ANY INT_MAX
#define TIMEOUT_MAX_S 1000000
/* What getopt returns for the option at that place in the table, above any letter. */
#define OPTION_BASE 256

static const struct verb {
	const char *name;
	int (*run)(const struct command *command);
	unsigned int flags;
	int least, most; /* words */
	const char *usage;
	const char *purpose;
} verbs[] = {
	{ "create", run_create, FLAG_PAUSED | FLAG_QUIET | FLAG_WAIT | FLAG_TIMEOUT | FLAG_JSON, 1,
	  ANY, "FILE [key=value...]", "Start a guest" },
	{ "list", run_list, FLAG_JSON, 0, ANY, "[GUEST...]", "Show the guests" },
	{ "destroy", run_destroy, 0, 1, ANY, "GUEST...", "End guests at once" },
	{ "shutdown", run_shutdown, FLAG_ALL | FLAG_WAIT | FLAG_TIMEOUT, 0, ANY, "[GUEST...]",
	  "Ask guests to power off" },
	{ "pause", run_pause, 0, 1, ANY, "GUEST...", "Keep guests from running" },
	{ "unpause", run_unpause, 0, 1, ANY, "GUEST...", "Let paused guests run" },
	{ "logs", run_logs, FLAG_FOLLOW | FLAG_RAW, 1, 1, "GUEST",
	  "Print a guest's console output, also after it has ended" },
	{ "config", run_config, FLAG_JSON, 1, ANY, "FILE [key=value...]",
	  "Print the resolved config as JSON" },
	{ "pool add", run_pool_add, 0, 2, ANY, "FILE COUNT [key=value...]",
	  "Keep COUNT shells ready for this config" },
	{ "pool list", run_pool_list, FLAG_JSON, 0, 0, "", "Show the pools" },
	{ "pool remove", run_pool_remove, 0, 1, ANY, "FILE [key=value...]",
	  "Stop keeping shells for this config" },
};

static const struct flag_option {
	enum flag flag;
	char letter; /* or 0 */
	const char *name;
	const char *value; /* or NULL */
	const char *purpose;
} options[] = {
	{ FLAG_ALL, 'a', "all", NULL, "Every guest that chaos created" },
	{ FLAG_FOLLOW, 'f', "follow", NULL, "Go on until the guest ends" },
	{ FLAG_JSON, 0, "json", NULL, "Print JSON" },
	{ FLAG_PAUSED, 'p', "paused", NULL, "Leave the guest paused" },
	{ FLAG_QUIET, 'q', "quiet", NULL, "As for xl; chaos is quiet anyway" },
	{ FLAG_RAW, 0, "raw", NULL, "Do not escape control characters" },
	{ FLAG_WAIT, 'w', "wait", NULL, "Return only once the guest is ready, or has ended" },
	{ FLAG_TIMEOUT, 0, "timeout", "SECONDS", "The longest that --wait waits" },
};

static int print_help(void)
{
	puts("usage: chaos VERB [OPTION...] [ARGUMENT...]\n");
	for (size_t i = 0; i < COUNT_OF(verbs); i++)
		printf("  %-12s %s\n", verbs[i].name, verbs[i].purpose);
	puts("\nA GUEST is a name or a domain id. \"chaos help VERB\" tells more.");
	return EXIT_SUCCESS;
}

static int print_verb_help(const struct verb *verb)
{
	printf("usage: chaos %s%s %s\n\n%s.\n%s", verb->name, verb->flags ? " [OPTION...]" : "",
	       verb->usage, verb->purpose, verb->flags ? "\n" : "");
	for (size_t i = 0; i < COUNT_OF(options); i++) {
		const struct flag_option *option = &options[i];
		const char letter[] = { '-', option->letter, ',', '\0' };
		char name[32];

		if (!(verb->flags & option->flag))
			continue;
		snprintf(name, sizeof(name), "--%s %s", option->name,
			 option->value ? option->value : "");
		printf("  %-3s %-18s %s\n", option->letter ? letter : "", name, option->purpose);
	}
	return EXIT_SUCCESS;
}

/* A verb is one word or two. `used` gets how many. */
static const struct verb *find_verb(char **words, int *used)
{
	for (size_t i = 0; i < COUNT_OF(verbs); i++) {
		const char *name = verbs[i].name;
		size_t length = strcspn(name, " ");

		if (strlen(words[0]) != length || strncmp(words[0], name, length) != 0)
			continue;
		*used = name[length] ? 2 : 1;
		if (!name[length] || (words[1] && !strcmp(words[1], name + length + 1)))
			return &verbs[i];
	}
	return NULL;
}

static int parse_timeout(struct command *command, const char *text)
{
	char *end;
	double seconds = strtod(text, &end);

	if (end == text || *end || !(seconds >= 0 && seconds <= TIMEOUT_MAX_S))
		return fail_usage("--timeout takes seconds, from 0 to %d, not \"%.40s\"",
				  TIMEOUT_MAX_S, text);
	command->timeout_ms = (int)(seconds * 1000);
	return 0;
}

/* Fill in getopt's two tables with what this verb takes. */
static void describe_options(const struct verb *verb, char *letters, struct option *names)
{
	*letters++ = ':';
	*letters++ = 'h';
	*names++ = (struct option){ "help", no_argument, NULL, 'h' };
	for (size_t i = 0; i < COUNT_OF(options); i++) {
		if (!(verb->flags & options[i].flag))
			continue;
		if (options[i].letter)
			*letters++ = options[i].letter;
		*names++ = (struct option){ options[i].name,
					    options[i].value ? required_argument : no_argument,
					    NULL, OPTION_BASE + i };
	}
}

static enum flag flag_of(int code)
{
	for (size_t i = 0; i < COUNT_OF(options); i++)
		if (code == options[i].letter || code == (int)(OPTION_BASE + i))
			return options[i].flag;
	return 0;
}

static int refuse_option(const struct verb *verb, int code, const char *word)
{
	const char letter[] = { '-', optopt, '\0' };

	if (code == ':')
		return fail_usage("%.40s needs a value", word);
	return fail_usage("%s has no option \"%.40s\" (see \"chaos help %s\")", verb->name,
			  optopt && optopt < OPTION_BASE ? letter : word, verb->name);
}

/* argv[0] is the verb's last word. */
static int run_verb(const struct verb *verb, int argc, char **argv)
{
	struct option names[COUNT_OF(options) + 2] = { 0 };
	char letters[COUNT_OF(options) + 3] = "";
	struct command command = { 0 };
	int code;

	describe_options(verb, letters, names);
	while ((code = getopt_long(argc, argv, letters, names, NULL)) != -1) {
		enum flag flag = flag_of(code);

		if (code == 'h')
			return print_verb_help(verb);
		if (!flag)
			return refuse_option(verb, code, argv[optind - 1]);
		if (flag == FLAG_TIMEOUT && parse_timeout(&command, optarg))
			return EXIT_USAGE;
		command.flags |= flag;
	}
	if ((command.flags & FLAG_TIMEOUT) && !(command.flags & FLAG_WAIT))
		return fail_usage("--timeout needs --wait");
	command.count = argc - optind;
	command.words = (const char *const *)argv + optind;
	if (command.count < verb->least || command.count > verb->most)
		return fail_usage("usage: chaos %s %s", verb->name, verb->usage);
	return verb->run(&command);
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
		return fail_usage("no verb was given (see \"chaos help\")");
	if (!strcmp(argv[1], "--version")) {
		puts("chaos " CHAOS_VERSION);
		return EXIT_SUCCESS;
	}
	verb = words[0] ? find_verb(words, &used) : NULL;
	if (verb)
		return help ? print_verb_help(verb) : run_verb(verb, argc - used, argv + used);
	if (!words[0] || (used && (help || (words[1] && asks_for_help(words[1])))))
		return print_help();
	if (used)
		return fail_usage("%s takes add, list or remove", words[0]);
	return fail_usage("unknown verb \"%.40s\" (see \"chaos help\")", words[0]);
}

int main(int argc, char **argv)
{
	int status = run(argc, argv);

	if (fflush(stdout) || ferror(stdout)) {
		fprintf(stderr, "chaos: cannot write the output: %s\n", strerror(errno));
		return EXIT_FAILURE;
	}
	return status;
}
