// SPDX-License-Identifier: BSD-2-Clause
/* The verbs that act on guests. One that fails does not keep the rest from being acted on. */
#include "cli.h"

static int act_on_each(const struct command *command)
{
	struct selection selection;
	struct chaos_error error;

	if (selection_open(&selection, command))
		for (struct chaos_guest **guest = selection.guests; *guest; guest++)
			if (command->verb->action(*guest, &error))
				selection.status = fail(&error);
	return selection_close(&selection);
}

/* Ask each, and move those that were asked to the front. Returns how many. */
static size_t ask_each(struct selection *selection, const struct verb *verb)
{
	struct chaos_error error;
	size_t asked = 0;

	for (struct chaos_guest **at = selection->guests; *at; at++) {
		struct chaos_guest *guest = *at;

		/* --all passes over the host, other toolstacks' guests, and those just gone. */
		if (selection->is_listing && chaos_guest_store(guest) == CHAOS_STORE_FOREIGN)
			continue;
		if (!verb->action(guest, &error)) {
			*at = selection->guests[asked];
			selection->guests[asked++] = guest;
		} else if (!selection->is_listing || error.code != CHAOS_ERROR_NOT_FOUND) {
			selection->status = fail(&error);
		}
	}
	return asked;
}

/* Under xl's name, --all must not leave out xl's own guests. */
static void ask_those_of_xl(struct selection *selection, const struct command *command)
{
	for (struct chaos_guest **at = selection->guests; *at; at++)
		if (chaos_guest_store(*at) == CHAOS_STORE_FOREIGN && chaos_guest_id(*at) &&
		    xl_ask(command->verb->name, given(command, "--wait"), *at))
			selection->status = EXIT_FAILURE;
}

static void wait_for_each(struct selection *selection, size_t count, int timeout_ms)
{
	int64_t deadline = now_ms() + timeout_ms;
	struct chaos_error error;

	for (size_t i = 0; i < count; i++) {
		if (chaos_guest_wait_ended(selection->guests[i], timeout_ms, &error))
			selection->status = fail(&error);
		if (timeout_ms > 0) {
			int64_t left = deadline - now_ms();

			timeout_ms = left > 0 ? left : 0;
		}
	}
}

static int ask_to_end(const struct command *command)
{
	struct selection selection;

	if (!given(command, "--all") == !command->count)
		return fail_with("%s takes either guests or --all", command->verb->name);
	if (selection_open(&selection, command)) {
		size_t asked = ask_each(&selection, command->verb);

		if (selection.is_listing && xl_is_our_name())
			ask_those_of_xl(&selection, command);
		if (given(command, "--wait"))
			wait_for_each(&selection, asked, command->timeout_ms);
	}
	return selection_close(&selection);
}

const struct verb verb_destroy = {
	.name = "destroy",
	.usage = "GUEST...",
	.purpose = "End guests at once",
	.least = 1,
	.most = ANY,
	.run = act_on_each,
	.action = chaos_guest_destroy,
	OPTIONS(IGNORED("-f", NULL)),
};

const struct verb verb_shutdown = {
	.name = "shutdown",
	.usage = "[GUEST...]",
	.purpose = "Ask guests to power off",
	.most = ANY,
	.run = ask_to_end,
	.action = chaos_guest_shutdown,
	OPTIONS(OPTION("-a", "--all", NULL, "Every guest that chaos created"),
		OPTION("-w", "--wait", NULL, "Return only once they have ended"), TIMEOUT_OPTION,
		IGNORED("-F", NULL)),
};

const struct verb verb_reboot = {
	.name = "reboot",
	.usage = "[GUEST...]",
	.purpose = "Ask guests to reboot",
	.most = ANY,
	.run = ask_to_end,
	.action = chaos_guest_reboot,
	OPTIONS(OPTION("-a", "--all", NULL, "Every guest that chaos created"),
		OPTION("-w", "--wait", NULL, "Return only once they have gone down"),
		TIMEOUT_OPTION, IGNORED("-F", NULL)),
};

const struct verb verb_pause = {
	.name = "pause",
	.usage = "GUEST...",
	.purpose = "Keep guests from running",
	.least = 1,
	.most = ANY,
	.run = act_on_each,
	.action = chaos_guest_pause,
};

const struct verb verb_unpause = {
	.name = "unpause",
	.usage = "GUEST...",
	.purpose = "Let paused guests run",
	.least = 1,
	.most = ANY,
	.run = act_on_each,
	.action = chaos_guest_unpause,
};
