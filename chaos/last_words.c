// SPDX-License-Identifier: BSD-2-Clause
#include "last_words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "escape.h"
#include "output.h"

#define LAST_WORDS_SIZE 200

/* A later line replaces an earlier one of its weight or less, but the first cause stays. */
enum weight {
	WEIGHT_NONE,
	WEIGHT_PLAIN,
	WEIGHT_INIT,
	WEIGHT_CAUSE
};

/* A line has the weight of the first of these that it holds. */
static const struct {
	const char *text;
	enum weight weight;
} marks[] = {
	/* Linux goes on to print much else after these. */
	{ "too little memory", WEIGHT_CAUSE },
	{ "Out of memory", WEIGHT_CAUSE },
	{ "Kernel panic", WEIGHT_CAUSE },
	/* These come last, and say nothing of why. */
	{ "reboot: Power down", WEIGHT_NONE },
	{ "reboot: Restarting system", WEIGHT_NONE },
	{ "tinyx: powering off", WEIGHT_NONE },
	{ "tinyx: rebooting", WEIGHT_NONE },
	{ "tinyx: ", WEIGHT_INIT },
};

struct search {
	char *best;
	enum weight weight;
	char line[LAST_WORDS_SIZE];
	size_t length;
};

static enum weight weigh(const char *line)
{
	for (size_t i = 0; i < sizeof(marks) / sizeof(*marks); i++)
		if (strstr(line, marks[i].text))
			return marks[i].weight;
	return *line ? WEIGHT_PLAIN : WEIGHT_NONE;
}

static void end_line(struct search *search)
{
	enum weight weight;

	search->line[search->length] = '\0';
	weight = weigh(search->line);
	if (weight != WEIGHT_NONE && weight >= search->weight && search->weight != WEIGHT_CAUSE) {
		memcpy(search->best, search->line, search->length + 1);
		search->weight = weight;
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
	return fail_as(error->code, "%s (\"chaos logs\" has: %s)", error->message, line);
}
