// SPDX-License-Identifier: BSD-2-Clause
/* Cutting a command line into words. */
#include <ctype.h>
#include <string.h>

#include "init.h"

/* The kernel's forms are KEY="VALUE" and "KEY=VALUE". Any other quote was meant as text. */
static bool has_stray_quote(const char *word, const char *end)
{
	const char *opening = memchr(word, '"', end - word);
	const char *equals = memchr(word, '=', end - word);

	if (!opening)
		return false;
	return !equals || (opening != word && opening != equals + 1) ||
	       memchr(opening + 1, '"', end - opening - 1) != end - 1;
}

static char *find_end(char *word)
{
	bool quoted = false;

	for (; *word && (quoted || !isspace((unsigned char)*word)); word++)
		quoted ^= *word == '"';
	return word;
}

char *words_next(char **line, bool *is_misquoted)
{
	char *word = *line + strspn(*line, " \t\n"), *end = find_end(word), *to = word;

	if (!*word)
		return NULL;
	*is_misquoted = has_stray_quote(word, end);
	*line = *end ? end + 1 : end;
	for (const char *from = word; from < end; from++)
		if (*from != '"')
			*to++ = *from;
	*to = '\0';
	return word;
}

bool has_key(char *word, const char *key, char **value)
{
	size_t length = strlen(key);

	if (strncmp(word, key, length) != 0 || word[length] != '=')
		return false;
	*value = word + length + 1;
	return true;
}
