// SPDX-License-Identifier: BSD-2-Clause
/* Getting the text of a file or a pipe, and refusing what is not text. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "config/syntax.h"

#define FIRST_SIZE 4096

/* Read to the end, or to one byte past the limit. The caller frees *text in any case. */
static ssize_t read_all(int fd, char **text)
{
	size_t size = 0, length = 0;
	ssize_t got;

	do {
		if (length == size) {
			char *larger;

			size = size ? SYNTAX_TEXT_MAX + 1 : FIRST_SIZE;
			larger = realloc(*text, size + 1);
			if (!larger)
				return -1;
			*text = larger;
		}
		got = TEMP_FAILURE_RETRY(read(fd, *text + length, size - length));
		if (got < 0)
			return -1;
		length += got;
	} while (got && length <= SYNTAX_TEXT_MAX);
	(*text)[length] = '\0';
	return length;
}

/* By its byte order mark, or by two ASCII characters that each have a zero byte beside them. */
static bool is_utf16(const char *text, size_t length)
{
	if (!strncmp(text, "\xff\xfe", 2) || !strncmp(text, "\xfe\xff", 2))
		return true;
	return length >= 4 && !text[0] != !text[1] && !text[0] == !text[2] && !text[1] == !text[3];
}

static int check_text(const char *text, size_t length, const char *path, struct chaos_error *error)
{
	struct place place = { path, 1 };

	if (is_utf16(text, length))
		return error_invalid(
			error, "%.400s: the file is UTF-16 or UTF-32: save it as UTF-8", path);
	if (length > SYNTAX_TEXT_MAX)
		return error_invalid(error, "%.400s: larger than %d KiB, so not a config file",
				     path, SYNTAX_TEXT_MAX / 1024);
	if (strlen(text) == length)
		return 0;
	for (; *text; text++)
		place.line += *text == '\n';
	return error_invalid_at(error, place, "found a NUL byte, so this is not a text file");
}

int syntax_read_file(struct settings *settings, const char *path, struct chaos_error *error)
{
	cleanup_close int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	cleanup_free char *text = NULL;
	ssize_t length;

	if (fd < 0)
		return error_errno(error, "cannot open %.400s", path);
	length = read_all(fd, &text);
	if (length < 0 && errno == EISDIR)
		return error_invalid(error, "%.400s: a directory, not a config file", path);
	if (length < 0)
		return error_errno(error, "cannot read %.400s", path);
	if (check_text(text, length, path, error))
		return -1;
	return syntax_read(settings, text, (struct place){ path, 1 }, error);
}
