// SPDX-License-Identifier: BSD-2-Clause
/* chaos info */
#include "cli.h"

static void put_fact(struct json_object *object, const struct chaos_info *info, const char *name)
{
	if (chaos_info_number(info, name) >= 0)
		put_number(object, name, chaos_info_number(info, name));
	else
		put_string(object, name, chaos_info_text(info, name));
}

/* As with xl, FIELD picks each fact whose name starts with it. */
static int print_facts(const struct command *command, const struct chaos_info *info)
{
	struct json_object *object = given(command, "--json") ? new_object() : NULL;
	const char *field = command->words[0], *name;
	bool found = false;

	for (uint32_t i = 0; (name = chaos_info_name(info, i)); i++) {
		if (field && strncmp(name, field, strlen(field)) != 0)
			continue;
		found = true;
		if (object)
			put_fact(object, info, name);
		else if (field)
			puts(chaos_info_text(info, name));
		else
			printf("%-23s: %s\n", name, chaos_info_text(info, name));
	}
	if (found)
		return object ? print_json(object) : EXIT_SUCCESS;
	json_object_put(object);
	return fail_with("no field is named \"%.40s\" (\"chaos info\" shows them all)", field);
}

static int run_info(const struct command *command)
{
	struct chaos_error error;
	struct chaos_info *info = chaos_info_read(need_host(), &error);
	int status = info ? print_facts(command, info) : fail(&error);

	chaos_info_free(info);
	return status;
}

const struct verb verb_info = {
	.name = "info",
	.usage = "[FIELD]",
	.purpose = "Show the host's CPUs, memory and hypervisor",
	.most = 1,
	.run = run_info,
	OPTIONS(JSON_OPTION,
		REFUSED("-n", "--numa", NULL, "chaos does not list NUMA nodes (use xl)")),
};
