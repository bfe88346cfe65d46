// SPDX-License-Identifier: BSD-2-Clause
/* The verbs that take a guest's config. */
#include "cli.h"

#define NO_VNC "guests have only a text console (use -c)"

static int leave_running(const struct chaos_guest *guest, const struct chaos_error *error)
{
	struct chaos_error failure;

	if (chaos_guest_waive_ready(guest, &failure))
		return fail(&failure);
	return fail_with("%s, and runs on, as its kernel may have no way to", error->message);
}

/* A guest that should have reported ready goes. Its log stays, to say why. */
static int give_up(const struct chaos_guest *guest, const struct chaos_error *error)
{
	if (error->code != CHAOS_ERROR_ENDED && !chaos_guest_reports_ready(guest))
		return leave_running(guest, error);
	if (error->code == CHAOS_ERROR_ENDED)
		chaos_guest_wait_ended(guest, 0, NULL);
	else
		chaos_guest_destroy(guest, NULL);
	return fail_with_last_words(chaos_guest_name(guest), error);
}

static void warn_of_stall(const struct chaos_guest *guest)
{
	if (chaos_guest_store(guest) == CHAOS_STORE_XENSTORE &&
	    !chaos_host_drains_consoles(need_host()))
		fprintf(stderr,
			"chaos: %s: neither chaosd nor chaos-consoled is running, so an "
			"unmodified kernel stalls once its console is full\n",
			chaos_guest_name(guest));
}

static int finish(const struct command *command, const struct chaos_guest *guest,
		  const struct timing *timing)
{
	int timeout_ms = command->timeout_ms >= 0 ? command->timeout_ms : READY_TIMEOUT_MS;
	struct chaos_error error;

	if (!given(command, "-c") && !given(command, "--quiet"))
		warn_of_stall(guest);
	if (given(command, "--wait") && chaos_guest_wait_ready(guest, timeout_ms, &error))
		return give_up(guest, &error);
	if (given(command, "--verbose"))
		timing_print(timing, guest, given(command, "--wait"));
	if (given(command, "-c"))
		return console_from_start(command, guest);
	return given(command, "--json") ? print_json(guest_json(guest)) : EXIT_SUCCESS;
}

static int start(const struct command *command, const struct chaos_config *config, int64_t began)
{
	unsigned int flags = (given(command, "--paused") ? CHAOS_CREATE_PAUSED : 0) |
			     (given(command, "--wait") ? CHAOS_CREATE_NEEDS_READY : 0);
	struct timing timing = { .began = began, .configured = now_ns() };
	struct chaos_host *host = need_host();
	cleanup_guest struct chaos_guest *guest = NULL;
	struct chaos_error error;

	timing.opened = now_ns();
	guest = chaos_guest_create(host, config, flags, &error);
	timing.created = now_ns();
	return guest ? finish(command, guest, &timing) : fail(&error);
}

/* A path such as "./a=b.cfg" is none. */
static bool is_setting(const char *word)
{
	return word[strcspn(word, "=/")] == '=';
}

/* As with xl, the file may stand anywhere among the settings, or be left out. Free the array. */
static const char **split_settings(const struct command *command, const char *const *words,
				   const char **path)
{
	const char **settings = need_memory(calloc(command->count + 1, sizeof(*settings)));
	int count = 0;

	*path = option_value(command, "--defconfig");
	for (; *words; words++) {
		if (*path || is_setting(*words))
			settings[count++] = *words;
		else
			*path = *words;
	}
	return settings;
}

static int create(const struct command *command)
{
	int64_t began = now_ns();
	const char *path;
	cleanup_free const char **settings = split_settings(command, command->words, &path);
	cleanup_config struct chaos_config *config = NULL;
	struct chaos_error cause;

	if (xl_owns_config(path, settings, &cause)) {
		if (!given(command, "--quiet"))
			fail_with("xl takes this guest: %s", cause.message);
		return xl_hand_over();
	}
	config = need_config(command, path, settings);
	if (!given(command, "--dryrun"))
		return start(command, config, began);
	return print_json(
		with_xl_name(config_json(config), chaos_config_get_string(config, "name", 0)));
}

static int run_create(const struct command *command)
{
	if (!command->count && !given(command, "--defconfig"))
		return fail_usage("usage: chaos create %s", command->verb->usage);
	if (given(command, "--paused") && given(command, "--wait"))
		return fail_usage("a paused guest never gets ready: give -p or --wait, not both");
	if (given(command, "-c") && (given(command, "--wait") || given(command, "--json")))
		return fail_usage(
			"-c shows the console at once: give it without --wait and --json");
	if (given(command, "--raw") && !given(command, "-c"))
		return fail_usage("--raw needs -c");
	return create(command);
}

static int run_config(const struct command *command)
{
	const char *path;
	cleanup_free const char **settings = split_settings(command, command->words, &path);
	cleanup_config struct chaos_config *config = need_config(command, path, settings);

	return print_json(config_json(config));
}

static int update_config(const struct command *command, const struct chaos_guest *guest)
{
	const char *path;
	cleanup_free const char **settings = split_settings(command, command->words + 1, &path);
	cleanup_config struct chaos_config *config = NULL;
	struct chaos_error error;

	if (!path)
		return fail_with("config-update needs a whole config, and no file was given");
	config = need_config(command, path, settings);
	return chaos_guest_update_config(guest, config, &error) ? fail(&error) : EXIT_SUCCESS;
}

const struct verb verb_create = {
	.name = "create",
	.usage = "FILE [key=value...]",
	.purpose = "Start a guest",
	.most = ANY,
	.run = run_create,
	OPTIONS(OPTION("-c", NULL, NULL, "Use its console, until it ends or you type Ctrl-]"),
		OPTION("-f", "--defconfig", "FILE", "Another way to name the config"),
		OPTION("-n", "--dryrun", NULL, "Only print the resolved config"),
		OPTION("-p", "--paused", NULL, "Leave the guest paused"),
		OPTION("-q", "--quiet", NULL, "Print no warning"),
		OPTION("-v", "--verbose", NULL, "Print where the time went, to standard error"),
		OPTION("-w", "--wait", NULL, "Return only once the guest is ready"), TIMEOUT_OPTION,
		JSON_OPTION, RAW_CONSOLE_OPTION, IGNORED("-d", NULL), IGNORED("-e", NULL),
		IGNORED("-i", "--ignore-global-affinity-masks"),
		REFUSED("-F", NULL, NULL,
			"chaosd watches the guest (to stay until it ends, use -c)"),
		REFUSED("-V", "--vncviewer", NULL, NO_VNC),
		REFUSED("-A", "--vncviewer-autopass", NULL, NO_VNC)),
};

const struct verb verb_config = {
	.name = "config",
	.usage = "FILE [key=value...]",
	.purpose = "Print the resolved config as JSON",
	.least = 1,
	.most = ANY,
	.run = run_config,
	OPTIONS(JSON_OPTION),
};

const struct verb verb_config_update = {
	.name = "config-update",
	.usage = "GUEST FILE [key=value...]",
	.purpose = "Give a guest another config from its next restart on",
	.least = 1,
	.most = ANY,
	.act = update_config,
	OPTIONS(OPTION("-f", "--defconfig", "FILE", "Another way to name the config"),
		OPTION("-q", "--quiet", NULL, "Print no warning"), IGNORED("-d", NULL)),
};
