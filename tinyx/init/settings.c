// SPDX-License-Identifier: BSD-2-Clause
/* What to run and how: from the image's settings file, and from the kernel's command line. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "init.h"
#include "noxs_agent.h"

#define SETTINGS OWN_FOLDER "/settings"
#define MAX_COMMAND_LINE 4096
#define MAX_NAME 256

static void set_text(char **text, const char *value)
{
	free(*text);
	*text = value ? strdup(value) : NULL;
	if (value && !*text)
		die("too little memory for the settings (raise \"memory\")");
}

static void set_ready(struct settings *settings, const char *value)
{
	unsigned long port = 0;

	if (!strcmp(value, "auto"))
		settings->ready = READY_AUTO;
	else if (!strcmp(value, "start"))
		settings->ready = READY_START;
	else if (!strcmp(value, "listen") || parse_number(value, UINT16_MAX, &port))
		settings->ready = READY_LISTEN;
	else
		die("tinyx.ready=%s: expected auto, listen, start or a port", value);
	settings->port = port;
}

/* The file is KEY=VALUE records, each with a NUL after it. Its text is never freed. */
static void load_file(struct settings *settings)
{
	static char *text;
	size_t arguments = 0, variables = 0;
	struct stat status;
	char *value;

	text = stat(SETTINGS, &status) ? NULL : malloc(status.st_size + 1);
	if (!text || read_file(SETTINGS, text, status.st_size + 1) != status.st_size)
		die("cannot read " SETTINGS ": %s", strerror(errno));
	for (char *at = text; at < text + status.st_size; at += strlen(at) + 1) {
		if (has_key(at, "arg", &value) && arguments < MAX_WORDS)
			settings->argv[arguments++] = value;
		else if (has_key(at, "env", &value) && variables < MAX_WORDS)
			settings->env[variables++] = value;
		else if (has_key(at, "group", &value) && settings->group_count < MAX_GROUPS)
			settings->groups[settings->group_count++] = strtoul(value, NULL, 10);
		else if (has_key(at, "uid", &value))
			settings->uid = strtoul(value, NULL, 10);
		else if (has_key(at, "gid", &value))
			settings->gid = strtoul(value, NULL, 10);
		else if (has_key(at, "stop_signal", &value))
			settings->stop_signal = strtol(value, NULL, 10);
		else if (has_key(at, "hostname", &value))
			set_text(&settings->hostname, value);
		else if (has_key(at, "workdir", &value))
			settings->workdir = value;
		else if (has_key(at, "ready", &value))
			set_ready(settings, value);
	}
}

/* Whoever writes the command line owns the guest, so their command runs as root. */
static void replace_command(struct settings *settings, char *command)
{
	static char shell[] = "/bin/sh", option[] = "-c";
	char *argv[] = { shell, option, command, NULL };

	memcpy(settings->argv, argv, sizeof(argv));
	settings->uid = 0;
	settings->gid = 0;
	settings->group_count = 0;
}

static void take_word(struct settings *settings, char *word)
{
	char *value;

	if (has_key(word, "ip", &value))
		set_text(&settings->ip, value);
	else if (has_key(word, "gw", &value))
		set_text(&settings->gateway, value);
	else if (has_key(word, "ip6", &value))
		set_text(&settings->ip6, value);
	else if (has_key(word, "gw6", &value))
		set_text(&settings->gateway6, value);
	else if (has_key(word, "dns", &value))
		set_text(&settings->dns, value);
	else if (has_key(word, "hostname", &value))
		set_text(&settings->hostname, value);
	else if (has_key(word, "tinyx.copy", &value))
		set_text(&settings->copy_command, value);
	else if (has_key(word, "tinyx.run", &value))
		set_text(&settings->run_command, value);
	else if (has_key(word, "tinyx.ready", &value))
		set_text(&settings->ready_word, value);
	else if (!strcmp(word, NOXS_CONTAINER_WORD))
		settings->is_container = true;
	else if (!strncmp(word, "tinyx.", strlen("tinyx.")))
		die("unknown word %s (there are tinyx.run=, tinyx.ready= and tinyx.copy=)", word);
}

/* A quote in a command ends it, so the stray one may be in any later word. */
static void take_words(struct settings *settings, const char *path)
{
	char text[MAX_COMMAND_LINE], *line = text;
	const char *command = NULL;
	char *word, *value;
	bool is_misquoted;

	read_file(path, text, sizeof(text));
	while ((word = words_next(&line, &is_misquoted))) {
		if (has_key(word, "tinyx.run", &value))
			command = "tinyx.run";
		else if (has_key(word, "tinyx.copy", &value))
			command = "tinyx.copy";
		if (command && is_misquoted)
			die("%s needs a \" at each end, and can hold no other (use ' in it)",
			    command);
		take_word(settings, word);
	}
}

static void take_name(struct settings *settings, const char *path)
{
	char name[MAX_NAME];

	if (read_file(path, name, sizeof(name)) <= 1)
		return;
	name[strcspn(name, "\n")] = '\0';
	set_text(&settings->hostname, name);
}

void settings_load(struct settings *settings)
{
	load_file(settings);
	/* The name that a guest has while it is baked is no copy's. */
	if (!copy_is_due())
		take_name(settings, NOXS_FOLDER "/name");
	take_words(settings, "/proc/cmdline");
	if (settings->run_command) {
		replace_command(settings, settings->run_command);
		if (settings->ready == READY_LISTEN)
			set_ready(settings, "auto");
	}
	if (settings->is_container)
		set_ready(settings, "auto");
	if (settings->ready_word)
		set_ready(settings, settings->ready_word);
}

/* A copy may repeat the words of the config that was baked, of which the last one counts. */
static void check_unchanged(const char *key, char **before, const char *now)
{
	if (now && (!*before || strcmp(*before, now) != 0))
		die("a copy cannot change %s: its application has started (use tinyx.copy=, or "
		    "bake again)",
		    key);
	set_text(before, NULL);
}

void settings_load_copy(struct settings *settings, const char *name_path, const char *words_path)
{
	char *run_command = NULL, *ready_word = NULL;

	set_text(&run_command, settings->run_command);
	set_text(&ready_word, settings->ready_word);
	/* They may be of a network that this copy is not on. */
	set_text(&settings->ip6, NULL);
	set_text(&settings->gateway6, NULL);
	take_name(settings, name_path);
	take_words(settings, words_path);
	check_unchanged("tinyx.run=", &run_command, settings->run_command);
	check_unchanged("tinyx.ready=", &ready_word, settings->ready_word);
}
