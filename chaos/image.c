// SPDX-License-Identifier: BSD-2-Clause
/* chaos image pull, import, list and remove */
#include <sys/param.h>
#include <time.h>

#include "cli.h"

#define NAME_WIDTH 24
#define NO_NAME "(none)"

/* A count that falls is that of a later stage. */
static int report_stages(void *context, uint64_t done, uint64_t total)
{
	uint64_t *before = context;

	if (done < *before)
		progress_start("unpacking");
	*before = done;
	return progress_report(NULL, done, total);
}

static int run_pull(const struct command *command)
{
	struct chaos_host *host = need_host();
	struct chaos_error error;
	int result;

	progress_start("pulling");
	result = chaos_image_pull(host, command->words[0], command->words[1], report_stages,
				  &(uint64_t){ 0 }, &error);
	return progress_finish(result) ? fail(&error) : EXIT_SUCCESS;
}

static int run_import(const struct command *command)
{
	const char *path = strcmp(command->words[0], "-") != 0 ? command->words[0] : NULL;
	struct chaos_error error;
	struct chaos_host *host;
	int result;

	if (!path && isatty(STDIN_FILENO))
		return fail_usage("an image is not text: give a file, or use a pipe");
	host = need_host();
	progress_start("importing");
	result = chaos_image_import(host, command->words[1], path, STDIN_FILENO, progress_report,
				    NULL, &error);
	return progress_finish(result) ? fail(&error) : EXIT_SUCCESS;
}

static void put_list(struct json_object *object, const char *key, const struct chaos_image *image,
		     const char *(*item)(const struct chaos_image *image, uint32_t index))
{
	struct json_object *array = new_array();

	for (uint32_t i = 0; item(image, i); i++)
		append(array, need_memory(json_object_new_string(item(image, i))));
	json_object_object_add(object, key, array);
}

static struct json_object *image_json(const struct chaos_image *image)
{
	int64_t time = chaos_image_time_ns(image) / NS_PER_S;
	struct json_object *object = new_object();

	put_string(object, "id", chaos_image_id(image));
	put_list(object, "names", image, chaos_image_name);
	put_number(object, "bytes", chaos_image_bytes(image));
	put_known(object, "time", chaos_image_failure(image) ? -1 : time);
	put_list(object, "volumes", image, chaos_image_volume);
	put_string(object, "failure", chaos_image_failure(image));
	return object;
}

static void print_row(const struct chaos_image *image, const char *name, int width)
{
	time_t time = chaos_image_time_ns(image) / NS_PER_S;
	char date[32] = "";
	struct tm parts;

	printf("%-*s %.12s ", width, name, chaos_image_id(image));
	if (chaos_image_failure(image)) {
		printf("(%s)\n", chaos_image_failure(image));
		return;
	}
	if (localtime_r(&time, &parts))
		strftime(date, sizeof(date), "%F %R", &parts);
	printf("%9.1f %s\n", (double)chaos_image_bytes(image) / (1 << 20), date);
}

static void print_table(struct chaos_image **images)
{
	int width = NAME_WIDTH;

	for (size_t i = 0; images[i]; i++)
		for (uint32_t j = 0; chaos_image_name(images[i], j); j++)
			width = MAX(width, (int)strlen(chaos_image_name(images[i], j)));
	printf("%-*s ID           Size(MiB) Stored\n", width, "Name");
	for (size_t i = 0; images[i]; i++)
		for (uint32_t j = 0; !j || chaos_image_name(images[i], j); j++)
			print_row(images[i], chaos_image_name(images[i], j) ?: NO_NAME, width);
}

static int run_list(const struct command *command)
{
	struct chaos_error error;
	struct chaos_image **images = chaos_image_list(need_host(), &error);
	struct json_object *array;

	if (!images)
		return fail(&error);
	array = given(command, "--json") ? new_array() : NULL;
	for (size_t i = 0; array && images[i]; i++)
		append(array, image_json(images[i]));
	if (!array)
		print_table(images);
	chaos_image_list_free(images);
	return array ? print_json(array) : EXIT_SUCCESS;
}

static int run_remove(const struct command *command)
{
	struct chaos_error error;
	int status = EXIT_SUCCESS;

	for (int i = 0; i < command->count; i++)
		if (chaos_image_remove(need_host(), command->words[i], &error))
			status = fail(&error);
	return status;
}

const struct verb verb_image_pull = {
	.name = "image pull",
	.usage = "REFERENCE [NAME]",
	.purpose = "Get a container image from a registry",
	.least = 1,
	.most = 2,
	.run = run_pull,
	.is_never_short = true,
};

const struct verb verb_image_import = {
	.name = "image import",
	.usage = "FILE NAME",
	.purpose = "Get a container image from an archive, or from - for standard input",
	.least = 2,
	.most = 2,
	.run = run_import,
	.is_never_short = true,
};

const struct verb verb_image_list = {
	.name = "image list",
	.usage = "",
	.purpose = "Show the container images",
	.run = run_list,
	.is_never_short = true,
	OPTIONS(JSON_OPTION),
};

const struct verb verb_image_remove = {
	.name = "image remove",
	.usage = "NAME...",
	.purpose = "Remove container images",
	.least = 1,
	.most = ANY,
	.run = run_remove,
	.is_never_short = true,
};
