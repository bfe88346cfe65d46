// SPDX-License-Identifier: BSD-2-Clause
/* chaos mem-set */
#include "cli.h"

static int set_memory(const struct command *command, const struct chaos_guest *guest)
{
	struct chaos_error error;
	uint64_t kib;

	if (!read_size(command->words[1], &kib))
		return fail_with("SIZE must be a whole number of MiB, or one that ends with "
				 "b, k, m, g or t, not \"%.40s\"",
				 command->words[1]);
	return chaos_guest_set_memory(guest, kib, &error) ? fail(&error) : EXIT_SUCCESS;
}

const struct verb verb_mem_set = {
	.name = "mem-set",
	.usage = "GUEST SIZE",
	.purpose = "Ask a guest to use SIZE MiB, or a size such as 2g",
	.least = 2,
	.most = 2,
	.act = set_memory,
};
