// SPDX-License-Identifier: BSD-2-Clause
/* chaos fork */
#include "cli.h"

/* A child that does not get ready takes the others with it, as any failure does. */
static int await_all(const struct command *command, struct chaos_guest **children)
{
	int timeout_ms = command->timeout_ms >= 0 ? command->timeout_ms : READY_TIMEOUT_MS;
	struct chaos_guest **late = children;
	struct chaos_error error;

	while (*late && !chaos_guest_wait_ready(*late, timeout_ms, &error))
		late++;
	if (!*late)
		return EXIT_SUCCESS;
	for (struct chaos_guest **child = children; *child; child++)
		chaos_guest_destroy(*child, NULL);
	return fail_with_last_words(chaos_guest_name(*late), &error);
}

static int print_all(struct chaos_guest **children)
{
	struct json_object *array = new_array();

	for (; *children; children++)
		append(array, guest_json(*children));
	return print_json(array);
}

static int fork_guest(const struct command *command, const struct chaos_guest *guest)
{
	unsigned int flags = (given(command, "--paused") ? CHAOS_CREATE_PAUSED : 0) |
			     (given(command, "--wait") ? CHAOS_CREATE_NEEDS_READY : 0);
	cleanup_free const char **names = need_memory(calloc(command->count, sizeof(*names)));
	cleanup_free const char **settings = need_memory(calloc(command->count, sizeof(*settings)));
	struct chaos_guest **children;
	struct chaos_error error;
	int status = EXIT_SUCCESS;

	if (given(command, "--paused") && given(command, "--wait"))
		return fail_usage("a paused guest never gets ready: give -p or --wait, not both");
	for (int i = 1, named = 0, set = 0; i < command->count; i++) {
		if (strchr(command->words[i], '='))
			settings[set++] = command->words[i];
		else
			names[named++] = command->words[i];
	}
	if (!*names)
		return fail_usage("usage: chaos fork %s", command->verb->usage);
	children = chaos_guest_fork(guest, names, settings, flags, command->timeout_ms, &error);
	if (!children)
		return fail(&error);
	if (given(command, "--wait"))
		status = await_all(command, children);
	if (!status && given(command, "--json"))
		status = print_all(children);
	chaos_guest_list_free(children);
	return status;
}

const struct verb verb_fork = {
	.name = "fork",
	.usage = "GUEST NAME... [key=value...]",
	.purpose = "Start copies of a running guest, as it is now",
	.least = 2,
	.most = ANY,
	.act = fork_guest,
	OPTIONS(OPTION("-p", "--paused", NULL, "Leave the children paused"),
		OPTION("-w", "--wait", NULL, "Return only once they are ready"),
		OPTION(NULL, "--timeout", "SECONDS",
		       "How long the guest may take to suspend (30), and --wait waits (60)"),
		JSON_OPTION),
};
