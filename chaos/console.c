// SPDX-License-Identifier: BSD-2-Clause
#include "base/error.h"
#include "console.h"

#include <stdlib.h>
#include <string.h>

#include "drawing.h"
#include "keyboard.h"
#include "output.h"
#include "terminal.h"

#define CONTROL(key) ((key) & 0x1f)

/* Returns -1 if the log cannot be read. main() reports output that cannot be written. */
static int show_output(struct chaos_log *log, bool raw, struct chaos_error *error)
{
	struct drawing drawing = { 0 };
	char buffer[16384];
	ssize_t count;

	while ((count = chaos_log_read(log, buffer, sizeof(buffer), error)) > 0) {
		flockfile(stdout);
		if (raw)
			fwrite(buffer, 1, count, stdout);
		else
			drawing_write(&drawing, stdout, buffer, count);
		if (drawing.needs_reset)
			terminal_on_leave(DRAWING_RESET);
		funlockfile(stdout);
		if (fflush(stdout))
			return 0;
	}
	drawing_finish(&drawing, stdout);
	fflush(stdout);
	return count < 0 ? -1 : 0;
}

/* This closes the log. */
static int converse(struct chaos_log *log, struct keyboard keyboard, bool raw)
{
	struct chaos_error error;
	int result;

	terminal_enter();
	if (keyboard_start(&keyboard)) {
		result = -1;
		error_errno(&error, "cannot read the keyboard");
	} else {
		result = show_output(log, raw, &error);
		keyboard_stop(&keyboard);
	}
	terminal_leave();
	chaos_log_close(log);
	return result ? fail(&error) : EXIT_SUCCESS;
}

int console_from_start(const struct command *command, struct chaos_host *host,
		       const struct chaos_guest *guest)
{
	struct keyboard keyboard = { .guest = guest, .detach_key = CONTROL(']') };
	struct chaos_error error;
	/* By name, since the guest may be gone already. */
	struct chaos_log *log =
		chaos_log_open(host, chaos_guest_name(guest), CHAOS_LOG_FOLLOW, &error);

	return log ? converse(log, keyboard, given(command, "--raw")) : fail(&error);
}

static int read_options(const struct command *command, char *detach_key)
{
	const char *key = option_value(command, "-e"), *type = option_value(command, "-t");
	const char *number = option_value(command, "-n");

	if ((type && strcmp(type, "pv") != 0) || (number && strcmp(number, "0") != 0))
		return fail_with("a guest has one console, which is \"-t pv -n 0\"");
	if (!key)
		*detach_key = CONTROL(']');
	else if (strlen(key) == 1)
		*detach_key = key[0];
	else if (strlen(key) == 2 && key[0] == '^')
		*detach_key = CONTROL(key[1]);
	else
		return fail_with("-e takes one character, or one like ^A, not \"%.40s\"", key);
	return EXIT_SUCCESS;
}

static int attach(const struct command *command, const struct chaos_guest *guest)
{
	struct keyboard keyboard = { .guest = guest };
	struct chaos_error error;
	struct chaos_log *log;

	if (read_options(command, &keyboard.detach_key))
		return EXIT_FAILURE;
	log = chaos_log_open(command->host, command->words[0], CHAOS_LOG_FOLLOW | CHAOS_LOG_RECENT,
			     &error);
	return log ? converse(log, keyboard, given(command, "--raw")) : fail(&error);
}

const struct verb verb_console = {
	.name = "console",
	.usage = "GUEST",
	.purpose = "Use a guest's console, until it ends or you type Ctrl-]",
	.least = 1,
	.most = 1,
	.act = attach,
	OPTIONS(OPTION("-e", NULL, "KEY", "Detach with another key, such as ^A"),
		RAW_CONSOLE_OPTION, OPTION("-t", NULL, "pv", "As for xl. There is no other type"),
		OPTION("-n", NULL, "0", "As for xl. There is no other console")),
};
