// SPDX-License-Identifier: BSD-2-Clause
/* A command, from the records of its image, its guest's config and the host's request. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agent.h"

#define FILE_STEP 4096

void words_add(struct words *words, char *word)
{
	words->items = reallocarray(words->items, words->count + 2, sizeof(*words->items));
	if (!words->items)
		die("too little memory for a command (raise \"memory\")");
	words->items[words->count++] = word;
	words->items[words->count] = NULL;
}

void command_set(struct command *command, char *variable, bool overrides)
{
	size_t length = strcspn(variable, "=") + 1;

	for (size_t i = 0; i < command->env.count; i++) {
		if (strncmp(command->env.items[i], variable, length) != 0)
			continue;
		if (overrides)
			command->env.items[i] = variable;
		return;
	}
	words_add(&command->env, variable);
}

/* SOURCE:ro:PATH or SOURCE:rw:PATH */
static void add_volume(struct command *command, char *value, enum volume_kind kind)
{
	const char *source = strsep(&value, ":"), *access = strsep(&value, ":");

	if (value && command->volume_count < MAX_VOLUMES)
		command->volumes[command->volume_count++] =
			(struct volume){ source, value, kind, !strcmp(access, "rw") };
}

static void take_flag(struct command *command, const char *word)
{
	command->is_awaited |= !strcmp(word, "awaited");
	command->has_input |= !strcmp(word, "input");
	command->has_terminal |= !strcmp(word, "terminal");
	command->is_detached |= !strcmp(word, "detached");
	command->is_bound |= !strcmp(word, "bound");
	command->is_tool |= !strcmp(word, "tool");
	command->keeps_layer |= !strcmp(word, "kept");
	command->is_flush |= !strcmp(word, "flush");
	command->is_last_flush |= !strcmp(word, "last");
}

/* The lists that these records have begun anew. */
struct renewed {
	bool entrypoint, arguments;
};

/* As in Docker, another entrypoint also does away with the earlier arguments. */
static void take_words(struct command *command, struct renewed *renewed, char *record)
{
	char *value;
	bool is_entrypoint = has_key(record, "entrypoint", &value);

	if (!is_entrypoint && !has_key(record, "cmd", &value))
		return;
	if (!renewed->arguments)
		command->arguments.count = 0;
	if (is_entrypoint && !renewed->entrypoint)
		command->entrypoint.count = 0;
	renewed->arguments = true;
	renewed->entrypoint |= is_entrypoint;
	if (!is_entrypoint)
		words_add(&command->arguments, value);
	else if (*value || command->entrypoint.count)
		words_add(&command->entrypoint, value);
}

static void take_setting(struct command *command, char *record)
{
	char *value;

	if (has_key(record, "env", &value))
		command_set(command, value, true);
	else if (has_key(record, "user", &value))
		command->user = value;
	else if (has_key(record, "workdir", &value))
		command->workdir = value;
	else if (has_key(record, "stop_signal", &value))
		command->stop_signal = strtol(value, NULL, 10);
	else if (has_key(record, "memory", &value))
		command->memory_mib = strtoul(value, NULL, 10);
	else if (has_key(record, "window", &value))
		command->window = strtoul(value, NULL, 10);
	else if (has_key(record, "disk", &value))
		add_volume(command, value, VOLUME_DISK);
	else if (has_key(record, "share", &value))
		add_volume(command, value, VOLUME_SHARE);
	else if (has_key(record, "own", &value))
		add_volume(command, value, VOLUME_OWN);
	else if (has_key(record, "layer", &value))
		command->layer = value;
	else if (has_key(record, "old_layer", &value))
		command->old_layer = value;
	else if (has_key(record, "flag", &value))
		take_flag(command, value);
}

void command_take(struct command *command, char *text, size_t size)
{
	struct renewed renewed = { 0 };

	for (char *end; (end = memchr(text, '\0', size)); text = end + 1) {
		size -= end + 1 - text;
		take_words(command, &renewed, text);
		take_setting(command, text);
	}
}

/* A file in sysfs does not know its size. The text is never freed. */
void command_take_file(struct command *command, const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t length = FILE_STEP;
	static char *text;
	size_t size = 0;

	for (text = NULL; fd >= 0 && length == FILE_STEP; size += length) {
		char *larger = realloc(text, size + FILE_STEP);

		text = larger ?: text;
		length = larger ? read(fd, text + size, FILE_STEP) : -1;
	}
	if (fd < 0 || length < 0)
		die("cannot read %s: %s", path, strerror(errno));
	close(fd);
	command_take(command, text, size);
}
