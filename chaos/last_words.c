// SPDX-License-Identifier: BSD-2-Clause
/* Finding, in the log of a guest that failed to start, the line that best says why. */
#include "cli.h"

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
	char best[LAST_WORDS_SIZE];
	enum weight weight;
	char line[LAST_WORDS_SIZE];
	size_t length;
};

static enum weight weigh(const char *line)
{
	for (size_t i = 0; i < COUNT_OF(marks); i++)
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

int fail_with_last_words(const char *name, const struct chaos_error *error)
{
	cleanup_log struct chaos_log *log = chaos_log_open(need_host(), name, 0, NULL);
	struct search search = { 0 };
	char buffer[4096];
	ssize_t count;

	while (log && (count = chaos_log_read(log, buffer, sizeof(buffer), NULL)) > 0) {
		for (ssize_t i = 0; i < count; i++) {
			if (buffer[i] == '\n' || buffer[i] == '\r')
				end_line(&search);
			else if (search.length < LAST_WORDS_SIZE - 1)
				search.line[search.length++] = buffer[i];
		}
	}
	end_line(&search);
	if (!search.best[0])
		return fail(error);
	return fail_as(error->code, "%s (\"chaos logs\" has: %s)", error->message, search.best);
}
