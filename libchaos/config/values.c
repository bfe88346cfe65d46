// SPDX-License-Identifier: BSD-2-Clause
/* Numbers, sizes, choices and paths. */
#include <sys/param.h>

#include "base/text.h"
#include "config/ascii.h"
#include "config/resolve.h"

#define BLANKS " \t\r\n"

static const struct {
	const char *spellings;
	uint32_t mib;
} units[] = {
	{ "m mb mib", 1 },
	{ "g gb gib", 1024 },
	{ "t tb tib", 1024 * 1024 },
};

bool value_digits(const char **text, unsigned int base, uint64_t *number)
{
	const char *start = *text;

	for (*number = 0; ascii_digit(**text) < base; ++*text)
		*number = MIN(*number * base + ascii_digit(**text), (uint64_t)1 << 32);
	return *text != start;
}

/* All of the text, as C would read it. */
static bool read_number(const char *text, uint64_t *number)
{
	unsigned int base = *text == '0' ? 8 : 10;

	if (*text == '0' && ascii_lower(text[1]) == 'x') {
		base = 16;
		text += 2;
	}
	return value_digits(&text, base, number) && !*text;
}

/* A decimal number and a unit. */
static bool read_size(const char *text, uint64_t *mib)
{
	char unit[4] = "";

	if (!value_digits(&text, 10, mib))
		return false;
	text += strspn(text, " ");
	if (strlen(text) >= sizeof(unit))
		return false;
	for (size_t i = 0; text[i]; i++)
		unit[i] = ascii_lower(text[i]);
	for (size_t i = 0; i < COUNT_OF(units); i++) {
		if (words_contain(units[i].spellings, unit)) {
			*mib *= units[i].mib;
			return true;
		}
	}
	return false;
}

static const char *octal_note(const char *text)
{
	return text[0] == '0' && ascii_is_digit(text[1]) ? " (a leading 0 means octal)" : "";
}

int value_number(const char *key, const char *text, uint32_t least, uint32_t most, uint32_t *number,
		 struct chaos_error *error)
{
	uint64_t wide;

	if (!read_number(text, &wide) || wide < least || wide > most)
		return error_invalid(error, "%s must be a number from %u to %u, not \"%.64s\"%s",
				     key, least, most, text, octal_note(text));
	*number = wide;
	return 0;
}

int value_mib(const char *key, const char *text, uint32_t *mib, struct chaos_error *error)
{
	uint64_t wide;

	if (!read_number(text, &wide) && !read_size(text, &wide))
		return error_invalid(
			error,
			"%s must be a whole number of MiB or a size such as \"2G\", not \"%.64s\"%s",
			key, text, octal_note(text));
	if (!wide || wide > CONFIG_MEMORY_MAX_MIB)
		return error_invalid(error, "%s must be from 1 to %d MiB, not \"%.64s\"", key,
				     CONFIG_MEMORY_MAX_MIB, text);
	*mib = wide;
	return 0;
}

int value_choice(const char *key, const char *text, const char *const *names, uint32_t *index,
		 struct chaos_error *error)
{
	char list[160];
	size_t used = 0;

	for (*index = 0; names[*index]; ++*index)
		if (!strcmp(text, names[*index]))
			return 0;
	*list = '\0';
	for (int i = 0; names[i] && used < sizeof(list); i++) {
		const char *joint = names[i + 1] ? ", " : " or ";

		used += snprintf(list + used, sizeof(list) - used, "%s\"%s\"", i ? joint : "",
				 names[i]);
	}
	return error_invalid(error, "%s must be %s, not \"%.64s\"", key, list, text);
}

int value_check_path(const char *key, const char *text, struct chaos_error *error)
{
	if (strlen(text) > CONFIG_PATH_MAX)
		return error_invalid(error, "the %s path is longer than %d bytes", key,
				     CONFIG_PATH_MAX);
	if (!text_is_printable(text))
		return error_invalid(error, "the %s path \"%.200s\" must be printable UTF-8", key,
				     text);
	return 0;
}

int value_copy(char **copy, const char *text, struct chaos_error *error)
{
	*copy = strdup(text);
	return *copy ? 0 : error_no_memory(error);
}

char *value_trim(char *text)
{
	size_t length;

	text += strspn(text, BLANKS);
	for (length = strlen(text); length && strchr(BLANKS, text[length - 1]);)
		text[--length] = '\0';
	return text;
}
