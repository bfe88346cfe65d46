// SPDX-License-Identifier: BSD-2-Clause
/* SETTINGS_FILE, whose lines are NAME=VALUE as in an EnvironmentFile= of systemd's. */
#include "guests.h"

#define BLANKS " \t\r\n"
#define TIMEOUT_MAX_S 86400

unsigned int parse_seconds(const char *text)
{
	char *end;
	long seconds = strtol(text, &end, 10);

	return *end || seconds < 1 || seconds > TIMEOUT_MAX_S ? 0 : seconds;
}

static bool take_action(struct run *run, const char *value)
{
	if (strcmp(value, "save") != 0 && strcmp(value, "shutdown") != 0)
		return false;
	run->saves_at_stop = !strcmp(value, "save");
	return true;
}

static bool take_timeout(struct run *run, const char *value)
{
	unsigned int seconds = parse_seconds(value);

	if (seconds)
		run->timeout_ms = seconds * 1000;
	return seconds;
}

static const struct setting {
	const char *name;
	bool (*take)(struct run *run, const char *value);
	const char *wanted;
} settings[] = {
	{ "ON_SHUTDOWN", take_action, "shutdown or save" },
	{ "TIMEOUT", take_timeout, SECONDS_WANTED },
	{ 0 },
};

static void take(struct run *run, const char *place, const char *name, const char *value)
{
	const struct setting *setting = settings;

	while (setting->name && strcmp(setting->name, name) != 0)
		setting++;
	if (!setting->name)
		complain(run, "%s: unknown setting \"%.64s\" (see chaos-guests(8))", place, name);
	else if (!setting->take(run, value))
		complain(run, "%s: %s needs %s, not \"%.64s\"", place, name, setting->wanted,
			 value);
}

static char *trim(char *text)
{
	char *end = strchr(text, '\0');

	while (end > text && strchr(BLANKS, end[-1]))
		*--end = '\0';
	return text + strspn(text, BLANKS);
}

static char *unquote(char *text)
{
	size_t length = strlen(text);

	if (length < 2 || !strchr("\"'", text[0]) || text[length - 1] != text[0])
		return text;
	text[length - 1] = '\0';
	return text + 1;
}

static void take_line(struct run *run, unsigned int number, char *line)
{
	char place[sizeof(SETTINGS_FILE) + 16], *name;

	if (!*line || strchr("#;", *line))
		return;
	snprintf(place, sizeof(place), SETTINGS_FILE ":%u", number);
	name = trim(strsep(&line, "="));
	if (line)
		take(run, place, name, unquote(trim(line)));
	else
		complain(run, "%s: \"%.64s\" is not NAME=VALUE", place, name);
}

static void read_file(struct run *run)
{
	FILE *file = fopen(SETTINGS_FILE, "re");
	char *line = NULL;
	size_t size = 0;

	for (unsigned int number = 1; file && getline(&line, &size, file) > 0; number++)
		take_line(run, number, trim(line));
	if (file ? ferror(file) : errno != ENOENT)
		complain(run, "cannot read " SETTINGS_FILE ": %m");
	free(line);
	if (file)
		fclose(file);
}

void read_settings(struct run *run)
{
	for (const struct setting *setting = settings; setting->name; setting++) {
		const char *value = getenv(setting->name);

		if (value)
			take(run, "the environment", setting->name, value);
	}
	read_file(run);
}
