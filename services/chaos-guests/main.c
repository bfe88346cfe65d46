// SPDX-License-Identifier: BSD-2-Clause
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "guests.h"

#define EXIT_USAGE 2
#define DEFAULT_TIMEOUT_S 120
#define TIMEOUT_MAX_S 86400
/* Past its time limits, for destroying what is left. */
#define GRACE_S 120

static const struct verb {
	const char *name;
	void (*act)(struct run *run);
	unsigned int timed_steps;
	const char *purpose;
} verbs[] = {
	{ "start", start_guests, 0, "Restore the saved guests, and create those of " AUTO_FOLDER },
	{ "shutdown", shut_guests_down, 1, "Shut down all of chaos's guests" },
	{ "save", save_guests, 2, "Save them in " SAVE_FOLDER ", and shut down the rest" },
	{ 0 },
};

static _Noreturn void help(void)
{
	puts("usage: chaos-guests start|shutdown|save [--timeout SECONDS]\n");
	for (const struct verb *verb = verbs; verb->name; verb++)
		printf("  %-10s%s\n", verb->name, verb->purpose);
	printf("\n  --timeout SECONDS   for all the saves, and again for all the shutdowns (%d)\n",
	       DEFAULT_TIMEOUT_S);
	exit(EXIT_SUCCESS);
}

static _Noreturn void refuse(const char *what, const char *argument)
{
	log_line(LOG_ERR, "%s, not \"%s\" (see --help)", what, argument);
	exit(EXIT_USAGE);
}

static unsigned int parse_timeout(const char *text)
{
	char *end;
	long seconds = strtol(text, &end, 10);

	if (*end || seconds < 1 || seconds > TIMEOUT_MAX_S)
		refuse("--timeout needs whole seconds, from 1 to a day's", text);
	return seconds;
}

static const struct verb *parse_arguments(int argc, char **argv, unsigned int *timeout_s)
{
	static const struct option options[] = {
		{ "timeout", required_argument, NULL, 't' },
		{ "help", no_argument, NULL, 'h' },
		{ "version", no_argument, NULL, 'V' },
		{ 0 },
	};
	const char *word;
	int option;

	while ((option = getopt_long(argc, argv, ":h", options, NULL)) != -1) {
		switch (option) {
		case 't':
			*timeout_s = parse_timeout(optarg);
			break;
		case 'h':
			help();
		case 'V':
			puts("chaos-guests " CHAOS_VERSION);
			exit(EXIT_SUCCESS);
		default:
			refuse("the one option is --timeout SECONDS",
			       argv[optind > 1 ? optind - 1 : 1]);
		}
	}
	if (optind + 1 < argc)
		refuse("it takes one verb", argv[optind + 1]);
	word = optind < argc ? argv[optind] : "";
	for (const struct verb *verb = verbs; verb->name; verb++)
		if (!strcmp(verb->name, word))
			return verb;
	refuse("it needs start, shutdown or save", word);
}

/* A dead disk, or a process that holds a guest's lock, must not keep the host up for ever. */
static void give_up(int signal)
{
	static const char line[] = "giving up, long past the time limit\n";

	(void)signal;
	(void)!write(STDERR_FILENO, line, sizeof(line) - 1);
	_exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
	unsigned int timeout_s = DEFAULT_TIMEOUT_S;
	const struct verb *verb = parse_arguments(argc, argv, &timeout_s);
	struct run run = { .timeout_ms = timeout_s * 1000 };
	struct chaos_error error;

	signal(SIGPIPE, SIG_IGN);
	signal(SIGALRM, give_up);
	if (verb->timed_steps)
		alarm(verb->timed_steps * timeout_s + GRACE_S);
	run.host = chaos_host_open(&error);
	if (!run.host) {
		log_line(LOG_ERR, "%s", error.message);
		return EXIT_FAILURE;
	}
	/* Most of the work can do without. */
	if (saves_lock())
		complain(&run, "cannot lock " SAVE_FOLDER ": %m");
	verb->act(&run);
	chaos_host_close(run.host);
	return run.has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
