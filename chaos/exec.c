// SPDX-License-Identifier: BSD-2-Clause
/* chaos exec, cp and wait */
#include "cli.h"

/* Names and values in turn. */
struct options {
	char **items;
	size_t count;
};

static void add_option(struct options *options, const char *name, const char *value)
{
	if (!value)
		return;
	options->items =
		need_memory(reallocarray(options->items, options->count + 3, sizeof(char *)));
	options->items[options->count++] = need_memory(strdup(name));
	options->items[options->count++] = need_memory(strdup(value));
	options->items[options->count] = NULL;
}

static void add_variable(void *options, const char *variable)
{
	add_option(options, "env", variable);
}

static void free_options(struct options *options)
{
	while (options->count)
		free(options->items[--options->count]);
	free(options->items);
}

static int exec(const struct command *command, const struct chaos_guest *guest)
{
	const int streams[] = { given(command, "-i") ? STDIN_FILENO : -1, STDOUT_FILENO,
				STDERR_FILENO };
	const char *const *arguments = command->words + 1 + !strcmp(command->words[1], "--");
	cleanup(free_options) struct options options = { 0 };
	const bool is_detached = given(command, "-d");
	struct chaos_process *process;
	struct chaos_error error;

	if (attach_check(command))
		return EXIT_CANNOT_START;
	environment_read(command, add_variable, &options);
	add_option(&options, "user", option_value(command, "--user"));
	add_option(&options, "workdir", option_value(command, "--workdir"));
	process = chaos_guest_exec(guest, arguments, (const char *const *)options.items,
				   given(command, "-t") && !is_detached ? CHAOS_EXEC_TERMINAL : 0,
				   is_detached ? NULL : streams, &error);
	if (!process)
		return attach_fail(&error);
	if (!is_detached)
		return attach_to(command, process);
	chaos_process_free(process);
	return EXIT_SUCCESS;
}

/* As Docker has it, a path that starts with / or . is the host's, whatever colons it has. */
static const char *path_in_guest(const char *word)
{
	const char *colon = *word == '/' || *word == '.' ? NULL : strchr(word, ':');

	return colon ? colon + 1 : NULL;
}

static int copy(const struct command *command)
{
	const char *from = command->words[0], *to = command->words[1];
	const bool is_inward = path_in_guest(to);
	const char *inside = is_inward ? to : from, *outside = is_inward ? from : to;
	cleanup_guest struct chaos_guest *guest = NULL;
	cleanup_free char *name = NULL;
	struct chaos_error error;
	int failed;

	if (!path_in_guest(from) == !is_inward)
		return fail_usage("just one of the two paths must be GUEST:PATH");
	name = need_memory(strndup(inside, strcspn(inside, ":")));
	guest = need_guest(name);
	inside = *path_in_guest(inside) ? path_in_guest(inside) : "/";
	outside = strcmp(outside, "-") != 0 ? outside : NULL;
	if (is_inward)
		failed = chaos_guest_copy_to(guest, outside, STDIN_FILENO, inside, NULL, NULL,
					     &error);
	else
		failed = chaos_guest_copy_from(guest, inside, outside, STDOUT_FILENO, NULL, NULL,
					       &error);
	return failed ? fail(&error) : EXIT_SUCCESS;
}

static int wait_for(const struct command *command, const struct chaos_guest *guest,
		    struct json_object *array)
{
	struct json_object *object;
	struct chaos_error error;
	struct chaos_exit exit;

	if (chaos_guest_wait_exit(guest, command->timeout_ms, &exit, &error))
		return fail(&error);
	if (!exit.cause)
		return fail_with("%s: the guest has ended, and gave no exit status",
				 chaos_guest_name(guest));
	if (!array)
		return printf("%d\n", exit.status) < 0 || fflush(stdout);
	object = new_object_about(guest);
	put_exit(object, exit);
	append(array, object);
	return EXIT_SUCCESS;
}

/* All are looked up first, as one may go during the wait for another. */
static int wait_for_all(const struct command *command)
{
	struct selection selection;
	struct json_object *array;

	if (!selection_open(&selection, command))
		return EXIT_FAILURE;
	array = given(command, "--json") ? new_array() : NULL;
	for (struct chaos_guest **guest = selection.guests; *guest; guest++)
		selection.status |= wait_for(command, *guest, array);
	if (array)
		selection.status |= print_json(array);
	return selection_close(&selection);
}

const struct verb verb_exec = {
	.name = "exec",
	.usage = "GUEST COMMAND...",
	.purpose = "Run one more command in a container or a tinyx guest",
	.least = 2,
	.most = ANY,
	.act = exec,
	.runs_command = true,
	.is_never_short = true,
	OPTIONS(OPTION("-d", "--detach", NULL, "Return once it has started, and drop its output"),
		COMMAND_OPTIONS),
};

const struct verb verb_cp = {
	.name = "cp",
	.usage = "[GUEST:]FROM [GUEST:]TO",
	.purpose = "Copy a file or a directory into a guest, or out of it",
	.least = 2,
	.most = 2,
	.run = copy,
	.is_never_short = true,
};

const struct verb verb_wait = {
	.name = "wait",
	.usage = "GUEST...",
	.purpose = "Wait until the guests' commands have ended, and print each exit status",
	.least = 1,
	.most = ANY,
	.run = wait_for_all,
	OPTIONS(OPTION(NULL, "--timeout", "SECONDS", "The longest that it waits for each"),
		JSON_OPTION),
};
