// SPDX-License-Identifier: BSD-2-Clause
#include <getopt.h>

#include "cli.h"

/* What getopt returns for the name at that place in the verb's table, above any letter. */
#define OPTION_BASE 256

static struct chaos_host *host;

static bool is_spelled(const char *spelling, const char *option)
{
	return spelling && !strcmp(spelling, option);
}

static int find_option(const struct verb *verb, const char *option)
{
	for (int i = 0; i < verb->option_count; i++)
		if (is_spelled(verb->options[i].letter, option) ||
		    is_spelled(verb->options[i].name, option))
			return i;
	return -1;
}

const char *option_value(const struct command *command, const char *option)
{
	int index = find_option(command->verb, option);

	return index < 0 ? NULL : command->values[index];
}

bool given(const struct command *command, const char *option)
{
	return option_value(command, option);
}

/* Fill in getopt's two tables with what this verb takes. */
static void describe_options(const struct verb *verb, char *letters, struct option *names)
{
	if (verb->runs_command)
		*letters++ = '+';
	*letters++ = ':';
	*letters++ = 'h';
	*names++ = (struct option){ "help", no_argument, NULL, 'h' };
	for (int i = 0; i < verb->option_count; i++) {
		const struct verb_option *option = &verb->options[i];

		if (option->letter)
			*letters++ = option->letter[1];
		if (option->letter && option->value)
			*letters++ = ':';
		if (option->name)
			*names++ = (struct option){ option->name + 2,
						    option->value ? required_argument : no_argument,
						    NULL, OPTION_BASE + i };
	}
}

static int index_of(const struct verb *verb, int code)
{
	for (int i = 0; i < verb->option_count; i++)
		if (code == OPTION_BASE + i ||
		    (verb->options[i].letter && code == verb->options[i].letter[1]))
			return i;
	return -1;
}

static int refuse_unknown(const struct verb *verb, int code, const char *word)
{
	const char letter[] = { '-', optopt, '\0' };

	if (code == ':')
		return fail_usage("%.40s needs a value", word);
	return fail_usage("%s has no option \"%.40s\" (see \"chaos help %s\")", verb->name,
			  optopt && optopt < OPTION_BASE ? letter : word, verb->name);
}

static int read_timeout(struct command *command)
{
	const char *text = option_value(command, "--timeout");

	if (!text)
		return 0;
	if (!read_seconds(text, &command->timeout_ms))
		return fail_usage("--timeout takes seconds, from 0 to %d, not \"%.40s\"",
				  SECONDS_MAX, text);
	if (find_option(command->verb, "--wait") >= 0 && !given(command, "--wait"))
		return fail_usage("--timeout needs --wait");
	return 0;
}

static void *need(void *object, const struct chaos_error *error)
{
	if (!object)
		exit(fail(error));
	return object;
}

struct chaos_host *need_host(void)
{
	struct chaos_error error;

	if (!host)
		host = need(chaos_host_open(&error), &error);
	return host;
}

struct chaos_guest *need_guest(const char *name_or_id)
{
	struct chaos_error error;

	return need(chaos_guest_find(need_host(), name_or_id, &error), &error);
}

static void report_fault(void *context UNUSED, const struct chaos_error *fault)
{
	fail(fault);
}

struct chaos_config *need_config(const struct command *command, const char *path,
				 const char *const *overrides)
{
	struct chaos_config *config = chaos_config_read(path, overrides, report_fault, NULL, NULL);

	if (!config)
		exit(failure_status ?: EXIT_FAILURE);
	for (uint32_t i = 0; chaos_config_warning(config, i) && !given(command, "--quiet"); i++)
		warn_of(chaos_config_warning(config, i));
	return config;
}

static int act_on_guest(const struct command *command)
{
	cleanup_guest struct chaos_guest *guest = need_guest(command->words[0]);

	return command->verb->act(command, guest);
}

int command_run(const struct verb *verb, int argc, char **argv)
{
	cleanup_free struct use *repeated = need_memory(calloc(argc, sizeof(*repeated)));
	struct command command = { .verb = verb, .repeated = repeated, .timeout_ms = -1 };
	struct option names[OPTIONS_MAX + 2] = { 0 };
	char letters[2 * OPTIONS_MAX + 4] = "";
	int code, repeats = 0;

	failure_status = verb->runs_command ? EXIT_CANNOT_START : 0;
	/* Before they are read, as that can fail too. getopt takes any start of a name. */
	for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
		errors_are_json |= !verb->runs_command && strlen(argv[i]) > 2 &&
				   !strncmp(argv[i], "--json", strlen(argv[i])) &&
				   find_option(verb, "--json") >= 0;
	describe_options(verb, letters, names);
	while ((code = getopt_long(argc, argv, letters, names, NULL)) != -1) {
		int index = index_of(verb, code);
		const struct verb_option *option;

		if (code == 'h')
			return help_verb(verb);
		if (index < 0)
			return refuse_unknown(verb, code, argv[optind - 1]);
		option = &verb->options[index];
		if (option->is_refused && xl_may_take((const char *const *)argv + 1))
			return xl_hand_over();
		if (option->is_refused)
			return fail_usage("%s %s is not supported: %s", verb->name,
					  code < OPTION_BASE ? option->letter : option->name,
					  option->text);
		command.values[index] = option->value ? optarg : "";
		if (option->is_repeated)
			repeated[repeats++] = (struct use){ option, optarg };
	}
	errors_are_json |= given(&command, "--json");
	code = read_timeout(&command);
	if (code)
		return code;
	command.count = argc - optind;
	command.words = (const char *const *)argv + optind;
	if (xl_owns_guest(&command))
		return xl_hand_over();
	if (command.count < verb->least || command.count > verb->most)
		return fail_usage("usage: chaos %s %s", verb->name, verb->usage);
	/* The host stays open, as the exit closes it faster. */
	return verb->run ? verb->run(&command) : act_on_guest(&command);
}
