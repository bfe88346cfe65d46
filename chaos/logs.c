// SPDX-License-Identifier: BSD-2-Clause
/* chaos logs */
#include "cli.h"
#include "escape.h"

static int copy_log(struct chaos_log *log, bool raw)
{
	struct escaper escaper = { 0 };
	struct chaos_error error;
	char buffer[16384];
	ssize_t count;

	while ((count = chaos_log_read(log, buffer, sizeof(buffer), &error)) > 0) {
		if (raw)
			fwrite(buffer, 1, count, stdout);
		else
			escape_write(&escaper, stdout, buffer, count);
		if (fflush(stdout))
			return EXIT_FAILURE;
	}
	escape_finish(&escaper, stdout);
	return count < 0 ? fail(&error) : EXIT_SUCCESS;
}

static int run_logs(const struct command *command)
{
	unsigned int flags = (given(command, "--follow") ? CHAOS_LOG_FOLLOW : 0) |
			     (given(command, "--previous") ? CHAOS_LOG_PREVIOUS : 0);
	cleanup_log struct chaos_log *log = NULL;
	struct chaos_error error;

	if (given(command, "--follow") && given(command, "--previous"))
		return fail_usage("the previous guest has ended: give -f or --previous, not both");
	log = chaos_log_open(need_host(), command->words[0], flags, &error);
	return log ? copy_log(log, given(command, "--raw")) : fail(&error);
}

const struct verb verb_logs = {
	.name = "logs",
	.usage = "GUEST",
	.purpose = "Print a guest's console output, also after it has ended",
	.least = 1,
	.most = 1,
	.run = run_logs,
	OPTIONS(OPTION("-f", "--follow", NULL, "Go on until the guest ends"),
		OPTION("-p", "--previous", NULL, "Of the guest that had this name before"),
		OPTION(NULL, "--raw", NULL, "Do not escape control characters")),
};
