// SPDX-License-Identifier: BSD-2-Clause
/* chaos network-attach, network-detach, block-attach and block-detach */
#include "cli.h"

/* A disk's "target=" takes the rest of its word, and so must end what the words are joined into. */
static bool goes_last(const char *word)
{
	return !strncmp(word, "target=", strlen("target=")) || strstr(word, ",target=");
}

/* The caller frees the result. */
static char *join_with_commas(const char *const *words)
{
	size_t size = 1, count = 0;
	char *spec, *end;

	for (const char *const *word = words; *word; word++)
		size += strlen(*word) + 1;
	end = spec = need_memory(calloc(1, size));
	for (int last = 0; last <= 1; last++)
		for (const char *const *word = words; *word; word++)
			if (goes_last(*word) == last)
				end = stpcpy(stpcpy(end, count++ ? "," : ""), *word);
	return spec;
}

static int attach(const struct command *command, const struct chaos_guest *guest)
{
	cleanup_free char *spec = join_with_commas(command->words + 1);
	struct chaos_error error;

	if (chaos_device_attach(guest, command->verb->device, spec, &error) < 0)
		return fail(&error);
	return EXIT_SUCCESS;
}

static int detach(const struct command *command, const struct chaos_guest *guest)
{
	unsigned int flags = given(command, "--force") ? CHAOS_DETACH_FORCE : 0;
	struct chaos_error error;

	if (chaos_device_detach(guest, command->verb->device, command->words[1], flags, &error))
		return fail(&error);
	return EXIT_SUCCESS;
}

const struct verb verb_network_attach = {
	.name = "network-attach",
	.usage = "GUEST [key=value...]",
	.purpose = "Give a guest one more vif",
	.least = 1,
	.most = ANY,
	.act = attach,
	.device = CHAOS_DEVICE_VIF,
};

const struct verb verb_network_detach = {
	.name = "network-detach",
	.usage = "GUEST DEVID|MAC",
	.purpose = "Take a vif from a guest",
	.least = 2,
	.most = 2,
	.act = detach,
	.device = CHAOS_DEVICE_VIF,
	OPTIONS(OPTION("-f", "--force", NULL, "Do not wait for the guest to let go of it")),
};

const struct verb verb_block_attach = {
	.name = "block-attach",
	.usage = "GUEST DISK...",
	.purpose = "Give a guest one more disk, written as in a config",
	.least = 2,
	.most = ANY,
	.act = attach,
	.device = CHAOS_DEVICE_DISK,
};

const struct verb verb_block_detach = {
	.name = "block-detach",
	.usage = "GUEST VDEV",
	.purpose = "Take a disk from a guest",
	.least = 2,
	.most = 2,
	.act = detach,
	.device = CHAOS_DEVICE_DISK,
	OPTIONS(OPTION("-f", "--force", NULL, "Do not wait for the guest to let go of it")),
};
