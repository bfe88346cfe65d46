// SPDX-License-Identifier: BSD-2-Clause
/* chaos domid, domname and rename */
#include "cli.h"

static int print_id(const struct command *command, const struct chaos_guest *guest)
{
	const char *name = chaos_guest_name(guest);

	if (!name || strcmp(name, command->words[0]) != 0)
		return fail_with("no guest is named \"%.200s\"", command->words[0]);
	if (given(command, "--json"))
		return print_json(guest_json(guest));
	if (chaos_guest_id(guest) == CHAOS_NO_ID)
		return fail_as(CHAOS_ERROR_ENDED, "%s: the guest has ended", shown_name(guest));
	printf("%" PRIu32 "\n", chaos_guest_id(guest));
	return EXIT_SUCCESS;
}

static int print_name(const struct command *command, const struct chaos_guest *guest)
{
	uint32_t id;

	if (!read_number(command->words[0], &id))
		return fail_with("ID must be a whole number, not \"%.40s\"", command->words[0]);
	if (!chaos_guest_name(guest))
		return fail_with("domain %" PRIu32 " has no name", chaos_guest_id(guest));
	if (given(command, "--json"))
		return print_json(guest_json(guest));
	puts(chaos_guest_name(guest));
	return EXIT_SUCCESS;
}

static int give_name(const struct command *command, const struct chaos_guest *guest)
{
	struct chaos_error error;

	return chaos_guest_rename(guest, command->words[1], &error) ? fail(&error) : EXIT_SUCCESS;
}

const struct verb verb_domid = {
	.name = "domid",
	.usage = "NAME",
	.purpose = "Print the id of the guest with that name",
	.least = 1,
	.most = 1,
	.act = print_id,
	OPTIONS(JSON_OPTION),
};

const struct verb verb_domname = {
	.name = "domname",
	.usage = "ID",
	.purpose = "Print the name of the guest with that id",
	.least = 1,
	.most = 1,
	.act = print_name,
	OPTIONS(JSON_OPTION),
};

const struct verb verb_rename = {
	.name = "rename",
	.usage = "GUEST NAME",
	.purpose = "Give a guest another name",
	.least = 2,
	.most = 2,
	.act = give_name,
};
