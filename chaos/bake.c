// SPDX-License-Identifier: BSD-2-Clause
/* chaos bake, and chaos baked list, remove, export and import */
#include <fcntl.h>
#include <time.h>

#include "cli.h"

static int bake_running(const struct command *command)
{
	cleanup_guest struct chaos_guest *guest = need_guest(option_value(command, "--from"));
	struct chaos_error error;
	int result;

	progress_start("baking");
	result = chaos_baked_create_from(guest, command->words[0], command->timeout_ms,
					 progress_report, NULL, &error);
	return progress_finish(result) ? fail(&error) : EXIT_SUCCESS;
}

static int bake_config(const struct command *command)
{
	cleanup_config struct chaos_config *config =
		need_config(command, command->words[0], command->words + 2);
	struct chaos_host *host = need_host();
	const char *name = command->words[1];
	struct chaos_error error;
	char guest[256];

	progress_start("baking");
	if (!progress_finish(chaos_baked_create(host, config, name, command->timeout_ms,
						progress_report, NULL, &error)))
		return EXIT_SUCCESS;
	if (error.code != CHAOS_ERROR_ENDED && error.code != CHAOS_ERROR_TIMEOUT)
		return fail(&error);
	snprintf(guest, sizeof(guest), CHAOS_BAKING_PREFIX "%s", name);
	return fail_with_last_words(guest, &error);
}

static int run_bake(const struct command *command)
{
	if (given(command, "--from"))
		return command->count == 1 ? bake_running(command) :
					     fail_usage("with --from, give only the image's name");
	return command->count > 1 ?
		       bake_config(command) :
		       fail_usage("give a config file or --from GUEST, and the image's name");
}

static struct json_object *baked_json(const struct chaos_baked *baked)
{
	const struct chaos_config *config = chaos_baked_config(baked);
	struct json_object *object = new_object();

	put_string(object, "name", chaos_baked_name(baked));
	put_number(object, "bytes", chaos_baked_bytes(baked));
	put_known(object, "time", config ? (int64_t)(chaos_baked_time_ns(baked) / NS_PER_S) : -1);
	put_string(object, "failure", chaos_baked_failure(baked));
	put_config(object, config);
	return object;
}

static void print_row(const struct chaos_baked *baked)
{
	const struct chaos_config *config = chaos_baked_config(baked);
	time_t time = chaos_baked_time_ns(baked) / NS_PER_S;
	char date[32] = "";
	struct tm parts;

	printf("%-24s %8.1f ", chaos_baked_name(baked),
	       (double)chaos_baked_bytes(baked) / (1 << 20));
	if (!config) {
		printf("(%s)\n", chaos_baked_failure(baked));
		return;
	}
	if (localtime_r(&time, &parts))
		strftime(date, sizeof(date), "%F %R", &parts);
	printf("%6" PRIu64 " %6" PRIu64 " %5" PRIu64 " %8" PRIu64 " %5" PRIu64 " %-8s %s\n",
	       chaos_config_number(config, CHAOS_CONFIG_MEMORY_MIB, 0),
	       chaos_config_number(config, CHAOS_CONFIG_MAXMEM_MIB, 0),
	       chaos_config_number(config, CHAOS_CONFIG_VCPUS, 0),
	       chaos_config_number(config, CHAOS_CONFIG_MAXVCPUS, 0),
	       chaos_config_number(config, CHAOS_CONFIG_DISK_COUNT, 0),
	       chaos_config_string(config, CHAOS_CONFIG_STORE, 0), date);
}

static int run_list(const struct command *command)
{
	struct chaos_error error;
	struct chaos_baked **images = chaos_baked_list(need_host(), &error);

	if (!images)
		return fail(&error);
	if (given(command, "--json")) {
		struct json_object *array = new_array();

		for (size_t i = 0; images[i]; i++)
			append(array, baked_json(images[i]));
		print_json(array);
	} else {
		puts("Name                     Size(MiB)   Mem MaxMem VCPUs MaxVCPUs Disks Store    Baked");
		for (size_t i = 0; images[i]; i++)
			print_row(images[i]);
	}
	chaos_baked_list_free(images);
	return EXIT_SUCCESS;
}

static int run_remove(const struct command *command)
{
	struct chaos_error error;
	int status = EXIT_SUCCESS;

	for (int i = 0; i < command->count; i++)
		if (chaos_baked_remove(need_host(), command->words[i], &error))
			status = fail(&error);
	return status;
}

/* `fd` is what "-" stands for, and says which way it goes. */
static int transfer(const char *name, const char *file, int fd)
{
	const char *path = strcmp(file, "-") != 0 ? file : NULL;
	bool is_export = fd == STDOUT_FILENO;
	int flags = fcntl(fd, F_GETFL), result;
	struct chaos_error error;
	struct chaos_host *host;

	if (!path && isatty(fd))
		return fail_usage("an image is not text: give a file, or use a pipe");
	host = need_host();
	/* So that a signal ends a wait for a stalled pipe. */
	if (!path)
		fcntl(fd, F_SETFL, flags | O_NONBLOCK);
	progress_start(is_export ? "exporting" : "importing");
	if (is_export)
		result = chaos_baked_export(host, name, path, fd, progress_report, NULL, &error);
	else
		result = chaos_baked_import(host, name, path, fd, progress_report, NULL, &error);
	if (!path)
		fcntl(fd, F_SETFL, flags);
	return progress_finish(result) ? fail(&error) : EXIT_SUCCESS;
}

static int run_export(const struct command *command)
{
	return transfer(command->words[0], command->words[1], STDOUT_FILENO);
}

static int run_import(const struct command *command)
{
	return transfer(command->words[1], command->words[0], STDIN_FILENO);
}

const struct verb verb_bake = {
	.name = "bake",
	.usage = "FILE NAME [key=value...]",
	.purpose = "Boot a guest once, and store it as an image to start copies of",
	.least = 1,
	.most = ANY,
	.run = run_bake,
	OPTIONS(OPTION(NULL, "--from", "GUEST",
		       "Store this running guest instead, and take no FILE"),
		OPTION(NULL, "--timeout", "SECONDS", "How long it may take to get ready (60)")),
};

const struct verb verb_baked_list = {
	.name = "baked list",
	.usage = "",
	.purpose = "Show the baked images",
	.run = run_list,
	OPTIONS(JSON_OPTION),
};

const struct verb verb_baked_remove = {
	.name = "baked remove",
	.usage = "NAME...",
	.purpose = "Remove baked images",
	.least = 1,
	.most = ANY,
	.run = run_remove,
};

const struct verb verb_baked_export = {
	.name = "baked export",
	.usage = "NAME FILE",
	.purpose = "Write a baked image to a file, or to - for standard output",
	.least = 2,
	.most = 2,
	.run = run_export,
};

const struct verb verb_baked_import = {
	.name = "baked import",
	.usage = "FILE NAME",
	.purpose = "Make a baked image from an export, or from - for standard input",
	.least = 2,
	.most = 2,
	.run = run_import,
};
