// SPDX-License-Identifier: BSD-2-Clause
#include <getopt.h>
#include <signal.h>

#include "guests.h"

#define DEFAULT_TIMEOUT_S 120
/* Past its time limits, for destroying what is left. */
#define GRACE_S 120

static void stop_guests(struct run *run)
{
	if (run->saves_at_stop)
		save_guests(run);
	else
		save_containers(run);
}

static const struct verb {
	const char *name;
	void (*act)(struct run *run);
	const char *purpose;
	unsigned int timed_steps;
	enum {
		READS_SETTINGS = 1 << 0,
		TAKES_NO_LOCK = 1 << 1,
	} traits;
} verbs[] = {
	{ "start", start_guests, "Restore the saved guests, and create those of " AUTO_FOLDER, 0,
	  0 },
	{ "shutdown", shut_guests_down, "Shut down all of chaos's guests", 1, 0 },
	{ "save", save_guests, "Save them in " SAVE_FOLDER ", and shut down the rest", 2, 0 },
	{ "stop", stop_guests, "Do one of those two, as " SETTINGS_FILE " says", 2,
	  READS_SETTINGS },
	{ "check", check_guests, "Say what would go wrong at boot, and start nothing", 0,
	  READS_SETTINGS | TAKES_NO_LOCK },
	{ 0 },
};

static _Noreturn void help(void)
{
	puts("usage: chaos-guests start|shutdown|save|stop|check [OPTION...]\n");
	for (const struct verb *verb = verbs; verb->name; verb++)
		printf("  %-10s%s\n", verb->name, verb->purpose);
	printf("\n  --timeout SECONDS   for all the saves, and again for all the shutdowns (%d)\n",
	       DEFAULT_TIMEOUT_S);
	puts("  --xl FOLDER         for a check: xl starts the configs in FOLDER at boot");
	puts("  --yield             stop no guest that xendomains will stop through chaos");
	exit(EXIT_SUCCESS);
}

static _Noreturn void refuse(const char *what, const char *argument)
{
	log_line(LOG_ERR, "%s, not \"%s\" (see --help)", what, argument);
	exit(EXIT_USAGE);
}

static const struct verb *parse_arguments(int argc, char **argv, struct run *run,
					  unsigned int *timeout_s)
{
	static const struct option options[] = {
		{ "timeout", required_argument, NULL, 't' }, { "xl", required_argument, NULL, 'x' },
		{ "yield", no_argument, NULL, 'y' },	     { "help", no_argument, NULL, 'h' },
		{ "version", no_argument, NULL, 'V' },	     { 0 },
	};
	const char *word;
	int option;

	while ((option = getopt_long(argc, argv, ":h", options, NULL)) != -1) {
		switch (option) {
		case 't':
			*timeout_s = parse_seconds(optarg);
			if (!*timeout_s)
				refuse("--timeout needs " SECONDS_WANTED, optarg);
			break;
		case 'x':
			run->xl_folder = optarg;
			break;
		case 'y':
			run->yields_to_xendomains = true;
			break;
		case 'h':
			help();
		case 'V':
			puts("chaos-guests " CHAOS_VERSION);
			exit(EXIT_SUCCESS);
		default:
			refuse("the options are --timeout SECONDS, --xl FOLDER and --yield",
			       argv[optind > 1 ? optind - 1 : 1]);
		}
	}
	if (optind + 1 < argc)
		refuse("it takes one verb", argv[optind + 1]);
	word = optind < argc ? argv[optind] : "";
	for (const struct verb *verb = verbs; verb->name; verb++)
		if (!strcmp(verb->name, word))
			return verb;
	refuse("it needs start, shutdown, save, stop or check", word);
}

/* A dead disk, or a process that holds a guest's lock, must not keep the host up for ever. */
static void give_up(int signal UNUSED)
{
	static const char line[] = "giving up, long past the time limit\n";

	(void)!write(STDERR_FILENO, line, sizeof(line) - 1);
	_exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
	struct run run = { .timeout_ms = DEFAULT_TIMEOUT_S * 1000 };
	unsigned int timeout_s = 0;
	const struct verb *verb = parse_arguments(argc, argv, &run, &timeout_s);
	struct chaos_error error;

	if (verb->traits & READS_SETTINGS)
		read_settings(&run);
	if (timeout_s)
		run.timeout_ms = timeout_s * 1000;
	signal(SIGPIPE, SIG_IGN);
	signal(SIGALRM, give_up);
	if (verb->timed_steps)
		alarm(verb->timed_steps * (run.timeout_ms / 1000) + GRACE_S);
	run.host = chaos_host_open(&error);
	if (!run.host) {
		log_line(LOG_ERR, "%s", error.message);
		return EXIT_FAILURE;
	}
	/* Most of the work can do without. */
	if (!(verb->traits & TAKES_NO_LOCK) && saves_lock())
		complain(&run, "cannot lock " SAVE_FOLDER ": %m");
	if (verb->timed_steps && run.yields_to_xendomains && xendomains_will_stop_guests())
		leave_guests_to_xendomains(&run);
	else
		verb->act(&run);
	chaos_host_close(run.host);
	return run.has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
