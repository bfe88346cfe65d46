// SPDX-License-Identifier: BSD-2-Clause
/* The verbs for a guest that is in trouble. */
#include "cli.h"

static int send_sysrq(const struct command *command, const struct chaos_guest *guest)
{
	const char *key = command->words[1];
	struct chaos_error error;

	if (strlen(key) != 1)
		return fail_with("KEY must be one character, such as s, not \"%.40s\"", key);
	return chaos_guest_sysrq(guest, *key, &error) ? fail(&error) : EXIT_SUCCESS;
}

static int dump_core(const struct command *command, const struct chaos_guest *guest)
{
	struct chaos_error error;
	int result;

	progress_start("dumping");
	result = chaos_guest_dump_core(guest, command->words[1], progress_report, NULL, &error);
	return progress_finish(result) ? fail(&error) : EXIT_SUCCESS;
}

const struct verb verb_sysrq = {
	.name = "sysrq",
	.usage = "GUEST KEY",
	.purpose = "Send a magic SysRq key to a Linux guest",
	.least = 2,
	.most = 2,
	.act = send_sysrq,
};

const struct verb verb_dump_core = {
	.name = "dump-core",
	.usage = "GUEST FILE",
	.purpose = "Write a guest's memory to a file for a debugger",
	.least = 2,
	.most = 2,
	.act = dump_core,
};
