// SPDX-License-Identifier: BSD-2-Clause
/* What tells a guest from the others of its image: its host name and its keys. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "init.h"

#define HOSTS "/etc/hosts"
#define MAKE_KEYS OWN_FOLDER "/make-keys"
#define BLANKS " \t\r\n"

static bool line_lists(char *line, const char *name)
{
	char *rest, *word;

	line[strcspn(line, "#")] = '\0';
	strtok_r(line, BLANKS, &rest);
	while ((word = strtok_r(NULL, BLANKS, &rest)))
		if (!strcasecmp(word, name))
			return true;
	return false;
}

/* The image's own lines stay, and so does the name that a copy was baked with. */
static bool add_to_hosts(const char *address, const char *name)
{
	FILE *file = fopen(HOSTS, "a+e");
	bool is_listed = false, ends_line = true;
	char *line = NULL;
	size_t size = 0;
	ssize_t length;

	if (!file)
		return false;
	while (!is_listed && (length = getline(&line, &size, file)) > 0) {
		ends_line = line[length - 1] == '\n';
		is_listed = line_lists(line, name);
	}
	free(line);
	if (!is_listed && !ferror(file) && !fseek(file, 0, SEEK_END))
		fprintf(file, "%s%s %s\n", ends_line ? "" : "\n", address, name);
	return !fclose(file);
}

static void set_host_name(const char *wanted)
{
	char name[HOST_NAME_MAX + 1], line[sizeof(name) + 1];

	snprintf(name, sizeof(name), "%s", wanted);
	/* A guest's name can hold what a line of /etc/hosts cannot. */
	for (char *at = name; *at; at++)
		if (*at <= ' ' || *at > '~' || *at == '#')
			*at = '-';
	snprintf(line, sizeof(line), "%s\n", name);
	if (sethostname(name, strlen(name)) || !write_file("/etc/hostname", line) ||
	    !add_to_hosts("127.0.0.1", "localhost") || !add_to_hosts("127.0.1.1", name))
		say("cannot take the host name %s: %s", name, strerror(errno));
}

void identity_take(const struct settings *settings)
{
	set_host_name(settings->hostname);
	if (!access(MAKE_KEYS, F_OK))
		child_run_hook(settings, MAKE_KEYS,
			       (const char *[]){ BUSYBOX, "sh", "-e", MAKE_KEYS, NULL });
}
