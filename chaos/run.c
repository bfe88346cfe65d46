// SPDX-License-Identifier: BSD-2-Clause
/* chaos run: Docker's options, as the keys of a config. */
#include <ctype.h>
#include <sys/stat.h>

#include "cli.h"

#define CAP_PER_CPU 100
#define CPUS_MAX 128

DEFINE_CLEANUP(free_settings_at, struct chaos_settings, chaos_settings_free)
DEFINE_CLEANUP(free_image_at, struct chaos_image, chaos_image_free)

static void set(struct chaos_settings *settings, const char *key, const char *value)
{
	struct chaos_error error;

	if (value && chaos_settings_set(settings, key, value, &error))
		exit(fail(&error));
}

static void set_number(struct chaos_settings *settings, const char *key, uint64_t number)
{
	char text[24];

	snprintf(text, sizeof(text), "%" PRIu64, number);
	set(settings, key, text);
}

static void add(struct chaos_settings *settings, const char *key, const char *item)
{
	struct chaos_error error;

	if (chaos_settings_add(settings, key, item, &error))
		exit(fail(&error));
}

static void add_variable(void *settings, const char *variable)
{
	add(settings, "env", variable);
}

/* As Docker has it: bytes without a unit, and 1.5g, 512mb and 512MiB will do. */
static void set_memory(struct chaos_settings *settings, const char *text)
{
	static const char units[] = "bkmgt";
	char *rest = (char *)text;
	double size = isdigit((unsigned char)*text) ? strtod(text, &rest) : 0;
	const char *unit = strchr(units, *rest ? tolower((unsigned char)*rest++) : 'b');

	if (!unit || (*rest && strcasecmp(rest, "b") != 0 && strcasecmp(rest, "ib") != 0) ||
	    size <= 0)
		exit(fail_usage("-m takes a size such as 512m or 2g, not \"%.40s\"", text));
	size *= (double)(1ULL << 10 * (unit - units)) / MIB;
	if (size < 1 || size > UINT32_MAX)
		exit(fail_usage("-m %.40s is too %s", text,
				size < 1 ? "little (without a unit it counts bytes)" : "much"));
	set_number(settings, "memory", (uint64_t)size);
}

/* A fraction is a cap on as many vCPUs as it takes. */
static void set_cpus(struct chaos_settings *settings, const char *text)
{
	int thousandths;

	if (!read_seconds(text, &thousandths) || thousandths < 10 || thousandths > CPUS_MAX * 1000)
		exit(fail_usage("--cpus takes a number from 0.01 to %d, not \"%.40s\"", CPUS_MAX,
				text));
	set_number(settings, "vcpus", (thousandths + 999) / 1000);
	if (thousandths % 1000)
		set_number(settings, "cap", thousandths * CAP_PER_CPU / 1000);
}

static void set_network(struct chaos_settings *settings, const char *name)
{
	const char *options[] = { "network", strcmp(name, "bridge") != 0 ? name : "default", NULL };
	struct chaos_error error;

	if (!strcmp(name, "host") || strchr(name, ':'))
		exit(fail_usage(
			"a guest has its own kernel, and cannot share a network stack (use -p)"));
	if (!strcmp(name, "none") ? chaos_settings_set(settings, "vif", "", &error) :
				    chaos_settings_add_device(settings, "vif", options, &error))
		exit(fail(&error));
}

static void add_label(struct chaos_settings *settings, const char *text)
{
	cleanup_free char *label = NULL;

	if (asprintf(&label, "%s%s", text, strchr(text, '=') ? "" : "=") < 0)
		label = NULL;
	add(settings, "labels", need_memory(label));
}

static void add_lists(struct chaos_settings *settings, const struct command *command)
{
	for (const struct use *use = command->repeated; use->option; use++) {
		if (!strcmp(use->option->name, "--volume"))
			add(settings, "volumes", use->value);
		else if (!strcmp(use->option->name, "--publish"))
			add(settings, "ports", use->value);
		else if (!strcmp(use->option->name, "--label"))
			add_label(settings, use->value);
	}
	environment_read(command, add_variable, settings);
	if (given(command, "--entrypoint"))
		add(settings, "entrypoint", option_value(command, "--entrypoint"));
	for (int i = 1; i < command->count; i++)
		add(settings, "command", command->words[i]);
}

static void set_all(struct chaos_settings *settings, const struct command *command)
{
	static const char keys[][2][16] = { { "--name", "name" },
					    { "--user", "user" },
					    { "--workdir", "workdir" },
					    { "--tenant", "tenant" },
					    { "--layer-size", "layer_size" } };

	set(settings, "image", command->words[0]);
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		set(settings, keys[i][1], option_value(command, keys[i][0]));
	set(settings, "on_poweroff", given(command, "--rm") ? "destroy" : NULL);
	set(settings, "interactive", given(command, "-i") ? "1" : NULL);
	set(settings, "terminal", given(command, "-t") ? "1" : NULL);
	if (command->timeout_ms > 0)
		set_number(settings, "timeout", (command->timeout_ms + 999) / 1000);
	if (given(command, "--memory"))
		set_memory(settings, option_value(command, "--memory"));
	if (given(command, "--cpus"))
		set_cpus(settings, option_value(command, "--cpus"));
	if (given(command, "--network"))
		set_network(settings, option_value(command, "--network"));
	add_lists(settings, command);
}

/* The last ":/" starts the path in the guest. NULL for a volume that has no source. */
static char *path_in_guest(const char *volume)
{
	char *path = NULL;

	for (char *at = (char *)volume; (at = strstr(at, ":/")); at++)
		path = at + 1;
	return path;
}

/* As Docker does. */
static void make_directories(const struct chaos_config *config)
{
	const char *volume;

	for (uint32_t i = 0; (volume = chaos_config_get_string(config, "volumes", i)); i++) {
		cleanup_free char *path = need_memory(strdup(volume));

		if ((*path != '/' && *path != '.') || !path_in_guest(path))
			continue;
		path_in_guest(path)[-1] = '\0';
		for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
			*slash = '\0';
			mkdir(path, 0755);
			*slash = '/';
		}
		mkdir(path, 0755);
	}
}

static bool is_on_volume(const struct chaos_config *config, const char *path)
{
	const char *volume;

	for (uint32_t i = 0; (volume = chaos_config_get_string(config, "volumes", i)); i++) {
		const char *top = path_in_guest(volume);
		size_t length = top ? strcspn(top, ":") : 0;

		if (top && !strncmp(path, top, length) && (!path[length] || path[length] == '/'))
			return true;
	}
	return false;
}

/* Docker would keep them in volumes without names. With --rm it would not, so nothing is said. */
static void warn_of_volumes(const struct chaos_config *config, const char *name)
{
	cleanup(free_image_at) struct chaos_image *image =
		chaos_image_find(need_host(), name, NULL);
	char message[512];
	const char *path;

	for (uint32_t i = 0; image && (path = chaos_image_volume(image, i)); i++) {
		snprintf(
			message, sizeof(message),
			"the image's VOLUME %.200s goes with the guest (keep it with -v NAME:%.200s)",
			path, path);
		if (!is_on_volume(config, path))
			warn_of(message);
	}
}

static bool is_missing(const char *name)
{
	struct chaos_error error;
	cleanup(free_image_at) struct chaos_image *image =
		chaos_image_find(need_host(), name, &error);

	return !image && error.code == CHAOS_ERROR_NOT_FOUND;
}

static int pull(const char *name)
{
	struct chaos_error error;

	progress_start("pulling");
	if (!progress_finish(
		    chaos_image_pull(need_host(), name, NULL, progress_report, NULL, &error)))
		return 0;
	return fail_as(error.code, "no image is named \"%.200s\", and it cannot be pulled: %s",
		       name, error.message);
}

static int start(const struct command *command, const struct chaos_config *config)
{
	static const int own[] = { STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO };
	const bool is_detached = given(command, "-d");
	const int *streams = is_detached ? NULL : own;
	const char *image = command->words[0];
	struct chaos_process *process;
	struct chaos_error error;
	int status;

	make_directories(config);
	process = chaos_run(need_host(), config, streams, &error);
	/* As Docker does. */
	if (!process && error.code == CHAOS_ERROR_NOT_FOUND && is_missing(image)) {
		if (pull(image))
			return EXIT_CANNOT_START;
		process = chaos_run(need_host(), config, streams, &error);
	}
	if (!process)
		return attach_fail(&error);
	if (!given(command, "--rm"))
		warn_of_volumes(config, image);
	if (!is_detached)
		return attach_to(command, process);
	status = given(command, "--json") ?
			 print_json(guest_json(chaos_process_guest(process))) :
			 puts(chaos_guest_name(chaos_process_guest(process))) < 0;
	chaos_process_free(process);
	return status;
}

static int run(const struct command *command)
{
	struct chaos_error error;
	cleanup(free_settings_at) struct chaos_settings *settings =
		need_memory(chaos_settings_new(NULL));
	cleanup_config struct chaos_config *config = NULL;

	if (given(command, "--json") && !given(command, "-d"))
		return fail_usage("--json needs -d, as the output is the command's otherwise");
	if (attach_check(command))
		return EXIT_CANNOT_START;
	set_all(settings, command);
	config = chaos_config_new(settings, &error);
	return config ? start(command, config) : fail(&error);
}

const struct verb verb_run = {
	.name = "run",
	.usage = "IMAGE [COMMAND...]",
	.purpose = "Run a container image in a guest of its own",
	.least = 1,
	.most = ANY,
	.run = run,
	.runs_command = true,
	OPTIONS(OPTION(NULL, "--rm", NULL, "Forget the guest when its command ends"),
		OPTION("-d", "--detach", NULL, "Print its name once it has started, and return"),
		COMMAND_OPTIONS, OPTION(NULL, "--name", "NAME", "The guest's name"),
		REPEATED_AS("-v", "--volume", "SOURCE:PATH[:ro]",
			    "Mount a named volume, or a directory or a file of the host's"),
		REPEATED_AS("-p", "--publish", "[ADDRESS:]HOSTPORT:PORT", "Publish a port"),
		OPTION("-m", "--memory", "SIZE", "Its memory (512m)"),
		OPTION(NULL, "--cpus", "NUMBER", "How many CPUs it may use (1)"),
		OPTION(NULL, "--network", "NAME", "Its managed network (default), or none"),
		OPTION(NULL, "--entrypoint", "PROGRAM", "In place of the image's"),
		REPEATED_AS("-l", "--label", "KEY[=VALUE]", "Give the guest a label"),
		OPTION(NULL, "--timeout", "SECONDS", "Stop the guest after this long"),
		OPTION(NULL, "--tenant", "NAME",
		       "Share unwritten memory with this tenant's guests"),
		OPTION(NULL, "--layer-size", "SIZE", "How much it may write to its image (10G)"),
		JSON_OPTION),
};
