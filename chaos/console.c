// SPDX-License-Identifier: BSD-2-Clause
/* Joining the user's terminal to a guest's console. */
#include "cli.h"
#include "drawing.h"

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

static int converse(const struct command *command, struct keyboard keyboard, const char *name,
		    unsigned int log_flags)
{
	struct chaos_error error;
	cleanup_log struct chaos_log *log =
		chaos_log_open(need_host(), name, CHAOS_LOG_FOLLOW | log_flags, &error);
	int result;

	if (!log)
		return fail(&error);
	terminal_enter();
	if (keyboard_start(&keyboard)) {
		result = errno;
		terminal_leave();
		return fail_with("cannot read the keyboard: %s", strerror(result));
	}
	result = show_output(log, given(command, "--raw"), &error);
	keyboard_stop(&keyboard);
	terminal_leave();
	return result ? fail(&error) : EXIT_SUCCESS;
}

int console_from_start(const struct command *command, const struct chaos_guest *guest)
{
	struct keyboard keyboard = { .guest = guest, .detach_key = CONTROL(']') };

	/* By name, since the guest may be gone already. */
	return converse(command, keyboard, chaos_guest_name(guest), 0);
}

static int attach(const struct command *command, const struct chaos_guest *guest)
{
	struct keyboard keyboard = { .guest = guest };
	const char *key = option_value(command, "-e"), *type = option_value(command, "-t");
	const char *number = option_value(command, "-n");

	if ((type && strcmp(type, "pv") != 0) || (number && strcmp(number, "0") != 0))
		return fail_with("a guest has one console, which is \"-t pv -n 0\"");
	if (!key)
		keyboard.detach_key = CONTROL(']');
	else if (strlen(key) == 1)
		keyboard.detach_key = key[0];
	else if (strlen(key) == 2 && key[0] == '^')
		keyboard.detach_key = CONTROL(key[1]);
	else
		return fail_with("-e takes one character, or one like ^A, not \"%.40s\"", key);
	return converse(command, keyboard, command->words[0], CHAOS_LOG_RECENT);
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
