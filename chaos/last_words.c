// SPDX-License-Identifier: BSD-2-Clause
#include "last_words.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "escape.h"
#include "output.h"

#define LAST_WORDS_SIZE 200
#define FAREWELL "reboot: Power down" /* Linux's last line, which says nothing of why */

/* Linux goes on to print much else after these. Without one, the last line is the best guess. */
static const char *const causes[] = { "too little memory", "Out of memory", "Kernel panic" };

struct search {
	char *best;
	bool is_settled;
	char line[LAST_WORDS_SIZE];
	size_t length;
};

static void end_line(struct search *search)
{
	search->line[search->length] = '\0';
	if (search->length && !search->is_settled && !strstr(search->line, FAREWELL)) {
		memcpy(search->best, search->line, search->length + 1);
		for (size_t i = 0; i < sizeof(causes) / sizeof(*causes); i++)
			search->is_settled |= strstr(search->line, causes[i]) != NULL;
	}
	search->length = 0;
}

static void last_words(struct chaos_host *host, const char *name, char line[LAST_WORDS_SIZE])
{
	struct chaos_log *log = chaos_log_open(host, name, 0, NULL);
	struct search search = { .best = line };
	char buffer[4096];
	ssize_t count;

	line[0] = '\0';
	while (log && (count = chaos_log_read(log, buffer, sizeof(buffer), NULL)) > 0) {
		for (ssize_t i = 0; i < count; i++) {
			if (buffer[i] == '\n' || buffer[i] == '\r')
				end_line(&search);
			else if (search.length < LAST_WORDS_SIZE - 1)
				search.line[search.length++] = buffer[i];
		}
	}
	end_line(&search);
	chaos_log_close(log);
}

int fail_with_last_words(struct chaos_host *host, const char *name, const struct chaos_error *error)
{
	char line[LAST_WORDS_SIZE];

	last_words(host, name, line);
	if (!line[0])
		return fail(error);
	fprintf(stderr, "chaos: %s (\"chaos logs\" has: ", error->message);
	escape_line(stderr, line);
	fputs(")\n", stderr);
	return EXIT_FAILURE;
}
