// SPDX-License-Identifier: BSD-2-Clause
/* chaos volume list and remove */
#include "cli.h"

static struct json_object *volume_json(const struct chaos_volume *volume)
{
	struct json_object *object = new_object();

	put_string(object, "name", chaos_volume_name(volume));
	put_number(object, "bytes", chaos_volume_bytes(volume));
	return object;
}

static int list_volumes(const struct command *command)
{
	struct chaos_error error;
	struct chaos_volume **volumes = chaos_volume_list(need_host(), &error);
	struct json_object *array;

	if (!volumes)
		return fail(&error);
	array = given(command, "--json") ? new_array() : NULL;
	if (!array)
		printf("%-40s %10s\n", "Name", "Size(MiB)");
	for (struct chaos_volume **volume = volumes; *volume; volume++) {
		if (array)
			append(array, volume_json(*volume));
		else
			printf("%-40s %10llu\n", chaos_volume_name(*volume),
			       chaos_volume_bytes(*volume) / MIB);
	}
	chaos_volume_list_free(volumes);
	return array ? print_json(array) : EXIT_SUCCESS;
}

static int remove_volumes(const struct command *command)
{
	int status = EXIT_SUCCESS;
	struct chaos_error error;

	for (const char *const *name = command->words; *name; name++)
		if (chaos_volume_remove(need_host(), *name, &error))
			status = fail(&error);
	return status;
}

const struct verb verb_volume_list = {
	.name = "volume list",
	.usage = "",
	.purpose = "Show the named volumes",
	.run = list_volumes,
	OPTIONS(JSON_OPTION),
};

const struct verb verb_volume_remove = {
	.name = "volume remove",
	.usage = "NAME...",
	.purpose = "Remove named volumes, with all their data",
	.least = 1,
	.most = ANY,
	.run = remove_volumes,
};
