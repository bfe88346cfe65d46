// SPDX-License-Identifier: BSD-2-Clause
/* The verbs that take a guest's config. */
#include <stdlib.h>

#include "command.h"
#include "config_json.h"
#include "output.h"

#define READY_TIMEOUT_MS 60000

static int finish(const struct command *command, const struct chaos_guest *guest)
{
	int timeout_ms = command->flags & FLAG_TIMEOUT ? command->timeout_ms : READY_TIMEOUT_MS;
	struct chaos_error error;

	if ((command->flags & FLAG_WAIT) && chaos_guest_wait_ready(guest, timeout_ms, &error)) {
		/* A create that fails leaves no guest. Its log stays, to say why. */
		if (error.code == CHAOS_ERROR_ENDED)
			chaos_guest_wait_ended(guest, 0, NULL);
		else
			chaos_guest_destroy(guest, NULL);
		return fail(&error);
	}
	return command->flags & FLAG_JSON ? print_json(guest_json(guest)) : EXIT_SUCCESS;
}

int run_create(const struct command *command)
{
	unsigned int flags = (command->flags & FLAG_PAUSED ? CHAOS_CREATE_PAUSED : 0) |
			     (command->flags & FLAG_WAIT ? CHAOS_CREATE_NEEDS_READY : 0);
	struct chaos_config *config;
	struct chaos_guest *guest;
	struct chaos_error error;
	struct chaos_host *host;
	int status;

	if ((command->flags & FLAG_PAUSED) && (command->flags & FLAG_WAIT))
		return fail_usage("a paused guest never gets ready: give -p or --wait, not both");
	config = chaos_config_load(command->words[0], command->words + 1, &error);
	host = config ? chaos_host_open(&error) : NULL;
	guest = host ? chaos_guest_create(host, config, flags, &error) : NULL;
	status = guest ? finish(command, guest) : fail(&error);
	chaos_guest_free(guest);
	chaos_host_close(host);
	chaos_config_free(config);
	return status;
}

int run_config(const struct command *command)
{
	struct chaos_error error;
	struct chaos_config *config =
		chaos_config_load(command->words[0], command->words + 1, &error);
	int status = config ? print_json(config_json(config)) : fail(&error);

	chaos_config_free(config);
	return status;
}
