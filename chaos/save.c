// SPDX-License-Identifier: BSD-2-Clause
/* chaos save and chaos restore */
#include "cli.h"

static int run_save(const struct command *command)
{
	unsigned int flags = (given(command, "--continue") ? CHAOS_SAVE_CONTINUE : 0) |
			     (given(command, "--paused") ? CHAOS_SAVE_PAUSED : 0) |
			     (given(command, "--force") ? CHAOS_SAVE_FORCE : 0);
	cleanup_guest struct chaos_guest *guest = need_guest(command->words[0]);
	struct chaos_error error;
	int result;

	progress_start("saving");
	result = chaos_guest_save(guest, command->words[1], flags, command->timeout_ms,
				  progress_report, NULL, &error);
	return progress_finish(result) ? fail(&error) : EXIT_SUCCESS;
}

static int finish(const struct command *command, const struct chaos_guest *guest)
{
	int timeout_ms = command->timeout_ms >= 0 ? command->timeout_ms : READY_TIMEOUT_MS;
	struct chaos_error error;

	/* Unlike a new guest it is not destroyed for this, as it may have written to its disks. */
	if (given(command, "--wait") && chaos_guest_wait_ready(guest, timeout_ms, &error))
		return fail(&error);
	return given(command, "--json") ? print_json(guest_json(guest)) : EXIT_SUCCESS;
}

static int run_restore(const struct command *command)
{
	unsigned int flags = (given(command, "--paused") ? CHAOS_CREATE_PAUSED : 0) |
			     (given(command, "--force") ? CHAOS_RESTORE_FORCE : 0);
	cleanup_guest struct chaos_guest *guest = NULL;
	struct chaos_error error;

	if (xl_owns_save(command->words[command->count - 1]))
		return xl_hand_over();
	if (given(command, "--paused") && given(command, "--wait"))
		return fail_usage("a paused guest never gets ready: give -p or --wait, not both");
	if (command->count > 1 && !strchr(command->words[1], '='))
		return fail_usage("restore takes no config file: the saved file has the config, "
				  "and key=value after it changes that");
	guest = chaos_guest_restore(need_host(), command->words[0], command->words + 1, flags,
				    &error);
	return guest ? finish(command, guest) : fail(&error);
}

const struct verb verb_save = {
	.name = "save",
	.usage = "GUEST FILE",
	.purpose = "Write a guest to a file, and destroy it",
	.least = 2,
	.most = 2,
	.run = run_save,
	OPTIONS(OPTION("-c", "--continue", NULL, "Let the guest go on instead"),
		OPTION("-p", "--paused", NULL, "Leave the guest paused instead"),
		OPTION("-f", "--force", NULL, "Ask even a guest that is not known to suspend"),
		OPTION(NULL, "--timeout", "SECONDS", "How long the guest may take to suspend (30)"),
		REFUSED("-D", NULL, NULL, "a restored guest gets a new id")),
};

const struct verb verb_restore = {
	.name = "restore",
	.usage = "FILE [key=value...]",
	.purpose = "Start a saved guest",
	.least = 1,
	.most = ANY,
	.run = run_restore,
	OPTIONS(OPTION("-p", "--paused", NULL, "Leave the guest paused"),
		OPTION("-w", "--wait", NULL, "Return only once the guest is ready again"),
		OPTION("-f", "--force", NULL,
		       "Restore even onto disks that have changed since the save"),
		TIMEOUT_OPTION, JSON_OPTION,
		OPTION("-e", NULL, NULL, "As for xl; chaos leaves no process anyway"),
		REFUSED("-c", NULL, NULL, "run \"chaos console\" afterwards")),
};
