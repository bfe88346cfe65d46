// SPDX-License-Identifier: BSD-2-Clause
#include "core/cmdline.h"

#include "core/copy.h"
#include "core/platform.h"

static bool is_space(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

bool cmdline_next(const char **cursor, struct span *word)
{
	const char *at = *cursor;

	while (is_space(*at))
		at++;
	word->text = at;
	while (*at && !is_space(*at))
		at++;
	word->length = (int)(at - word->text);
	*cursor = at;
	return word->length;
}

static bool find_in(const char *cursor, const char *prefix, struct span *value)
{
	bool found = false;
	struct span word;

	while (cmdline_next(&cursor, &word)) {
		if (span_take(&word, prefix)) {
			*value = word;
			found = true;
		}
	}
	return found;
}

bool cmdline_find(const char *prefix, struct span *value)
{
	return find_in(copy_cmdline(), prefix, value) ||
	       find_in(copy_inherited_words(), prefix, value) ||
	       find_in(platform_cmdline(), prefix, value);
}
