// SPDX-License-Identifier: BSD-2-Clause
/* What to run and how: from the image's settings file, and from the kernel's command line. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "init.h"

#define SETTINGS OWN_FOLDER "/settings"
#define MAX_COMMAND_LINE 4096
#define MAX_NAME 256

static bool has_key(char *word, const char *key, char **value)
{
	size_t length = strlen(key);

	if (strncmp(word, key, length) != 0 || word[length] != '=')
		return false;
	*value = word + length + 1;
	return true;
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
			settings->hostname = value;
		else if (has_key(at, "workdir", &value))
			settings->workdir = value;
		else if (has_key(at, "ready", &value))
			set_ready(settings, value);
	}
}

/* Cut the next word out of the line. As for the kernel, double quotes hold blanks in a word. */
static char *next_word(char **line)
{
	char *from = *line + strspn(*line, " \t\n"), *word = from, *to = from;
	bool quoted = false;

	if (!*from)
		return NULL;
	for (; *from && (quoted || !isspace((unsigned char)*from)); from++) {
		if (*from == '"')
			quoted = !quoted;
		else
			*to++ = *from;
	}
	*line = *from ? from + 1 : from;
	*to = '\0';
	return word;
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

static void take_words(struct settings *settings, char *line, char **command, char **ready)
{
	char *word, *value;

	while ((word = next_word(&line))) {
		if (has_key(word, "ip", &value))
			settings->ip = value;
		else if (has_key(word, "gw", &value))
			settings->gateway = value;
		else if (has_key(word, "dns", &value))
			settings->dns = value;
		else if (has_key(word, "hostname", &value))
			settings->hostname = value;
		else if (has_key(word, "tinyx.copy", &value))
			settings->copy_command = value;
		else if (has_key(word, "tinyx.run", &value))
			*command = value;
		else if (has_key(word, "tinyx.ready", &value))
			*ready = value;
		else if (!strncmp(word, "tinyx.", strlen("tinyx.")))
			die("unknown word %s (there are tinyx.run=, tinyx.ready= and tinyx.copy=)",
			    word);
	}
}

static void load_command_line(struct settings *settings)
{
	static char text[MAX_COMMAND_LINE];
	char *command = NULL, *ready = NULL;

	read_file("/proc/cmdline", text, sizeof(text));
	take_words(settings, text, &command, &ready);
	if (command) {
		replace_command(settings, command);
		if (settings->ready == READY_LISTEN)
			set_ready(settings, "auto");
	}
	if (ready)
		set_ready(settings, ready);
}

void settings_load(struct settings *settings)
{
	load_file(settings);
	load_command_line(settings);
}

void settings_load_copy(struct settings *settings)
{
	static char name[MAX_NAME], text[MAX_COMMAND_LINE];
	char *too_late;

	read_file(COPY_FOLDER "/name", name, sizeof(name));
	name[strcspn(name, "\n")] = '\0';
	settings->hostname = name;
	read_file(COPY_FOLDER "/cmdline", text, sizeof(text));
	take_words(settings, text, &too_late, &too_late);
}
