// SPDX-License-Identifier: BSD-2-Clause
/* The two ends of a migration. */
#include "cli.h"

/* Under xl's name it has xl's defaults: it is live, and goes through ssh. */
static int run_migrate(const struct command *command)
{
	unsigned int flags =
		(given(command, "--live") || xl_is_our_name() ? CHAOS_MIGRATE_LIVE : 0) |
		(given(command, "--paused") ? CHAOS_MIGRATE_PAUSED : 0) |
		(given(command, "--force") ? CHAOS_MIGRATE_FORCE : 0);
	const char *through = option_value(command, "-s") ?: xl_is_our_name() ? "ssh" : NULL;
	const char *host = command->words[1], *path = option_value(command, "-C");
	struct transport transport = { .link = -1 };
	cleanup_config struct chaos_config *config = NULL;
	cleanup_guest struct chaos_guest *guest = NULL;
	struct chaos_error error;
	int result;

	if (through && !through[strspn(through, " \t")])
		return fail_usage("-s needs a command, such as ssh");
	if (!host[0] || host[0] == '-')
		return fail_usage("\"%.40s\" is not a host", host);
	config = path ? need_config(command, path, NULL) : NULL;
	guest = need_guest(command->words[0]);
	if (through && transport_start(&transport, through, host))
		return fail_with("cannot start the command of -s: %m");
	progress_start("migrating");
	result = progress_finish(chaos_guest_migrate_with(guest, config, host, transport.link,
							  flags, command->timeout_ms,
							  progress_report, NULL, &error));
	transport_finish(&transport);
	return result ? fail(&error) : EXIT_SUCCESS;
}

/* The sender prints what went wrong, and chaosd logs it. */
static int run_receive(const struct command *command UNUSED)
{
	if (isatty(STDIN_FILENO) || isatty(STDOUT_FILENO))
		return fail_usage(
			"migrate-receive is for \"chaos migrate -s\", and not for a terminal");
	return chaos_migration_receive(STDIN_FILENO, STDOUT_FILENO, NULL) ? EXIT_FAILURE :
									    EXIT_SUCCESS;
}

const struct verb verb_migrate = {
	.name = "migrate",
	.usage = "GUEST HOST[:PORT]",
	.purpose = "Move a guest to another host",
	.least = 2,
	.most = 2,
	.run = run_migrate,
	OPTIONS(OPTION(NULL, "--live", NULL, "Copy the guest's memory while it runs"),
		OPTION("-p", "--paused", NULL, "Leave the guest paused there"),
		OPTION("-f", "--force", NULL, "Ask even a guest that is not known to suspend"),
		OPTION("-s", NULL, "COMMAND", "Go through ssh or the like, rather than TLS"),
		OPTION(NULL, "--timeout", "SECONDS", "How long the guest has to suspend (30)"),
		OPTION("-e", NULL, NULL, "As for xl; no process waits for the guest anyway"),
		OPTION("-C", NULL, "FILE", "Give the guest this config there"),
		REFUSED("-D", NULL, NULL, "Xen chooses the id there (the name and the UUID stay)"),
		REFUSED(NULL, "--debug", NULL, "the other host's chaosd logs what went wrong")),
};

const struct verb verb_migrate_receive = {
	.name = "migrate-receive",
	.usage = "",
	.purpose = "Take a guest from \"chaos migrate -s\" on standard input and output",
	.run = run_receive,
};
