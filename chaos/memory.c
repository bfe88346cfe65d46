// SPDX-License-Identifier: BSD-2-Clause
/* chaos mem-set and chaos mem-max */
#include "cli.h"

static int refuse_size(const char *text)
{
	return fail_with("SIZE must be a whole number of MiB, or one that ends with "
			 "b, k, m, g or t, not \"%.40s\"",
			 text);
}

static int set_memory(const struct command *command, const struct chaos_guest *guest)
{
	struct chaos_error error;
	uint64_t kib;

	if (!read_size(command->words[1], &kib))
		return refuse_size(command->words[1]);
	return chaos_guest_set_memory(guest, kib, &error) ? fail(&error) : EXIT_SUCCESS;
}

static int set_maxmem(const struct command *command, const struct chaos_guest *guest)
{
	struct chaos_error error;
	uint64_t kib;

	if (!read_size(command->words[1], &kib))
		return refuse_size(command->words[1]);
	return chaos_guest_set_maxmem(guest, kib, &error) ? fail(&error) : EXIT_SUCCESS;
}

const struct verb verb_mem_set = {
	.name = "mem-set",
	.usage = "GUEST SIZE",
	.purpose = "Ask a guest to use SIZE MiB, or a size such as 2g",
	.least = 2,
	.most = 2,
	.act = set_memory,
};

const struct verb verb_mem_max = {
	.name = "mem-max",
	.usage = "GUEST SIZE",
	.purpose = "Change the most that mem-set can give a guest",
	.least = 2,
	.most = 2,
	.act = set_maxmem,
};
