// SPDX-License-Identifier: BSD-2-Clause
/* The verbs that take a guest's config. */
#include <stdlib.h>

#include "command.h"
#include "config_json.h"
#include "escape.h"
#include "last_words.h"
#include "output.h"

#define READY_TIMEOUT_MS 60000

/* A create that fails leaves no guest. Its log stays, to say why. */
static int give_up(struct chaos_host *host, const struct chaos_guest *guest,
		   const struct chaos_error *error)
{
	char line[LAST_WORDS_SIZE];

	if (error->code == CHAOS_ERROR_ENDED)
		chaos_guest_wait_ended(guest, 0, NULL);
	else
		chaos_guest_destroy(guest, NULL);
	last_words(host, chaos_guest_name(guest), line);
	if (!line[0])
		return fail(error);
	fprintf(stderr, "chaos: %s (\"chaos logs\" has: ", error->message);
	escape_line(stderr, line);
	fputs(")\n", stderr);
	return EXIT_FAILURE;
}

static int finish(const struct command *command, struct chaos_host *host,
		  const struct chaos_guest *guest)
{
	int timeout_ms = command->timeout_ms >= 0 ? command->timeout_ms : READY_TIMEOUT_MS;
	struct chaos_error error;

	if (given(command, "--wait") && chaos_guest_wait_ready(guest, timeout_ms, &error))
		return give_up(host, guest, &error);
	return given(command, "--json") ? print_json(guest_json(guest)) : EXIT_SUCCESS;
}

static int run_create(const struct command *command)
{
	unsigned int flags = (given(command, "--paused") ? CHAOS_CREATE_PAUSED : 0) |
			     (given(command, "--wait") ? CHAOS_CREATE_NEEDS_READY : 0);
	struct chaos_config *config;
	struct chaos_guest *guest;
	struct chaos_error error;
	struct chaos_host *host;
	int status;

	if (given(command, "--paused") && given(command, "--wait"))
		return fail_usage("a paused guest never gets ready: give -p or --wait, not both");
	config = chaos_config_load(command->words[0], command->words + 1, &error);
	host = config ? chaos_host_open(&error) : NULL;
	guest = host ? chaos_guest_create(host, config, flags, &error) : NULL;
	status = guest ? finish(command, host, guest) : fail(&error);
	chaos_guest_free(guest);
	chaos_host_close(host);
	chaos_config_free(config);
	return status;
}

static int run_config(const struct command *command)
{
	struct chaos_error error;
	struct chaos_config *config =
		chaos_config_load(command->words[0], command->words + 1, &error);
	int status = config ? print_json(config_json(config)) : fail(&error);

	chaos_config_free(config);
	return status;
}

const struct verb verb_create = {
	.name = "create",
	.usage = "FILE [key=value...]",
	.purpose = "Start a guest",
	.least = 1,
	.most = ANY,
	.run = run_create,
	.options = {
		OPTION("-p", "--paused", NULL, "Leave the guest paused"),
		OPTION("-q", "--quiet", NULL, "Print no warnings"),
		OPTION("-w", "--wait", NULL, "Return only once the guest is ready"),
		TIMEOUT_OPTION,
		JSON_OPTION,
	},
};

const struct verb verb_config = {
	.name = "config",
	.usage = "FILE [key=value...]",
	.purpose = "Print the resolved config as JSON",
	.least = 1,
	.most = ANY,
	.run = run_config,
	.options = { JSON_OPTION },
};
