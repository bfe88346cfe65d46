// SPDX-License-Identifier: BSD-2-Clause
/* -e and --env-file, as Docker reads them. No message quotes a value. */
#include "cli.h"

#define FILE_MAX (256 * 1024)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct reader {
	void (*add)(void *context, const char *variable);
	void *context;
};

/* A name alone has the value that it has here, if any. */
static void take(const struct reader *reader, const char *text)
{
	cleanup_free char *variable = NULL;

	if (strchr(text, '='))
		reader->add(reader->context, text);
	else if (getenv(text) && asprintf(&variable, "%s=%s", text, getenv(text)) > 0)
		reader->add(reader->context, variable);
}

static char *read_whole(const char *path)
{
	FILE *file = fopen(path, "re");
	char *text = need_memory(calloc(1, FILE_MAX + 2));
	size_t size = file ? fread(text, 1, FILE_MAX + 1, file) : 0;

	if (!file || ferror(file))
		exit(fail_with("cannot read \"%.400s\": %m", path));
	fclose(file);
	if (size > FILE_MAX)
		exit(fail_with("\"%.400s\" is larger than the limit of %d KiB", path,
			       FILE_MAX / 1024));
	if (strlen(text) < size)
		exit(fail_with("\"%.400s\" has a NUL byte: save it as UTF-8", path));
	return text;
}

/* A value is all that follows the "=", with its quotes and its blanks. */
static void read_file(const struct reader *reader, const char *path)
{
	cleanup_free char *text = read_whole(path);
	char *rest = text;

	for (unsigned int number = 1; *rest; number++) {
		char *line = rest, *end = line + strcspn(line, "\r\n");
		size_t name;

		rest = end + (!strncmp(end, "\r\n", 2) ? 2 : !!*end);
		*end = '\0';
		if (!strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
			line += strlen(BYTE_ORDER_MARK);
		line += strspn(line, " \t");
		if (!*line || *line == '#')
			continue;
		name = strcspn(line, "= \t");
		if (!line[name + strspn(line + name, " \t")])
			line[name] = '\0';
		if (!name || (line[name] && line[name] != '='))
			exit(fail_with("%.400s:%u: expected NAME=VALUE, with no blank in the name",
				       path, number));
		take(reader, line);
	}
}

void environment_read(const struct command *command,
		      void (*add)(void *context, const char *variable), void *context)
{
	const struct reader reader = { add, context };

	for (const struct use *use = command->repeated; use->option; use++)
		if (!strcmp(use->option->name, "--env-file"))
			read_file(&reader, use->value);
	for (const struct use *use = command->repeated; use->option; use++)
		if (!strcmp(use->option->name, "--env"))
			take(&reader, use->value);
}
