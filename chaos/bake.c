// SPDX-License-Identifier: BSD-2-Clause
/* chaos bake, and chaos baked list, remove, export and import */
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "command.h"
#include "config_json.h"
#include "last_words.h"
#include "output.h"
#include "progress.h"

#define NS_PER_S 1000000000

static int fail_to_bake(struct chaos_host *host, const char *name, const struct chaos_error *error)
{
	char guest[256];

	if (!host || (error->code != CHAOS_ERROR_ENDED && error->code != CHAOS_ERROR_TIMEOUT))
		return fail(error);
	snprintf(guest, sizeof(guest), CHAOS_BAKING_PREFIX "%s", name);
	return fail_with_last_words(host, guest, error);
}

static int run_bake(const struct command *command)
{
	const char *name = command->words[1];
	struct chaos_error error;
	struct chaos_config *config =
		chaos_config_load(command->words[0], command->words + 2, &error);
	struct chaos_host *host = config ? chaos_host_open(&error) : NULL;
	struct progress progress;
	int status;

	progress_start(&progress, "baking");
	status = !host || chaos_baked_create(host, config, name, command->timeout_ms,
					     progress_report, &progress, &error);
	progress_finish(&progress);
	status = status ? fail_to_bake(host, name, &error) : EXIT_SUCCESS;
	chaos_host_close(host);
	chaos_config_free(config);
	return status;
}

static struct json_object *baked_json(const struct chaos_baked *baked)
{
	const struct chaos_config *config = chaos_baked_config(baked);
	struct json_object *object = new_object();

	put_string(object, "name", chaos_baked_name(baked));
	put_number(object, "bytes", chaos_baked_bytes(baked));
	put_known(object, "time", config ? (int64_t)(chaos_baked_time_ns(baked) / NS_PER_S) : -1);
	put_string(object, "failure", chaos_baked_failure(baked));
	if (config)
		put_value(object, "config", config_json(config));
	else
		put_string(object, "config", NULL);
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

static int print_images(struct chaos_baked **images, bool json)
{
	struct json_object *array;

	if (!json) {
		puts("Name                     Size(MiB)   Mem MaxMem VCPUs MaxVCPUs Disks Store    Baked");
		for (; *images; images++)
			print_row(*images);
		return EXIT_SUCCESS;
	}
	array = new_array();
	for (; *images; images++)
		append(array, baked_json(*images));
	return print_json(array);
}

static int run_list(const struct command *command)
{
	struct chaos_error error;
	struct chaos_host *host = chaos_host_open(&error);
	struct chaos_baked **images = host ? chaos_baked_list(host, &error) : NULL;
	int status = images ? print_images(images, given(command, "--json")) : fail(&error);

	chaos_baked_list_free(images);
	chaos_host_close(host);
	return status;
}

static int run_remove(const struct command *command)
{
	struct chaos_error error;
	struct chaos_host *host = chaos_host_open(&error);
	int status = host ? EXIT_SUCCESS : fail(&error);

	for (int i = 0; host && i < command->count; i++)
		if (chaos_baked_remove(host, command->words[i], &error))
			status = fail(&error);
	chaos_host_close(host);
	return status;
}

/* `fd` is what "-" stands for, and says which way it goes. */
static int transfer(const char *name, const char *file, int fd)
{
	const char *path = strcmp(file, "-") != 0 ? file : NULL;
	bool is_export = fd == STDOUT_FILENO;
	int flags = fcntl(fd, F_GETFL);
	struct chaos_error error;
	struct chaos_host *host;
	struct progress progress = { 0 };
	bool failed;

	if (!path && isatty(fd))
		return fail_usage("an image is not text: give a file, or use a pipe");
	host = chaos_host_open(&error);
	/* So that a signal ends a wait for a stalled pipe. */
	if (!path)
		fcntl(fd, F_SETFL, flags | O_NONBLOCK);
	progress_start(&progress, is_export ? "exporting" : "importing");
	failed = !host || (is_export ? chaos_baked_export : chaos_baked_import)(
				  host, name, path, fd, progress_report, &progress, &error);
	progress_finish(&progress);
	if (!path)
		fcntl(fd, F_SETFL, flags);
	chaos_host_close(host);
	return failed ? fail(&error) : EXIT_SUCCESS;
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
	.least = 2,
	.most = ANY,
	.run = run_bake,
	OPTIONS(OPTION(NULL, "--timeout", "SECONDS", "How long it may take to get ready (60)")),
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
