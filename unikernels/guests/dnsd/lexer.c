// SPDX-License-Identifier: BSD-2-Clause
#include "lexer.h"

#include "core/format.h"

#define MAX_QUOTED 64

bool lexer_fail(struct lexer *lexer, const char *format, ...)
{
	va_list arguments;

	if (lexer->failed)
		return false;
	lexer->failed = true;
	va_start(arguments, format);
	format_vtext(lexer->fault->text, sizeof(lexer->fault->text), format, &arguments);
	va_end(arguments);
	for (char *at = lexer->fault->text; *at; at++)
		if (*at < ' ' || *at > '~')
			*at = '?';
	return false;
}

bool lexer_reject(struct lexer *lexer, const char *why)
{
	bool is_long = lexer->word.length > MAX_QUOTED;

	return lexer_fail(lexer, "\"%.*s%s\": %s", is_long ? MAX_QUOTED : lexer->word.length,
			  lexer->word.text, is_long ? "..." : "", why);
}

/* The file's end reads as the end of a line. */
static char peek(const struct lexer *lexer)
{
	return lexer->rest.length ? lexer->rest.text[0] : '\n';
}

static void skip(struct lexer *lexer)
{
	lexer->rest.text++;
	lexer->rest.length--;
}

bool lexer_next_entry(struct lexer *lexer)
{
	if (lexer->fault->line)
		span_take(&lexer->rest, "\n");
	if (lexer->failed || !lexer->rest.length)
		return false;
	lexer->fault->line++;
	return true;
}

static bool find_word(struct lexer *lexer)
{
	for (bool in_comment = false;; skip(lexer)) {
		char c = peek(lexer);

		if (c == '\n' && !lexer->open_line)
			return false;
		if (!lexer->rest.length) {
			lexer->fault->line = lexer->open_line;
			return lexer_fail(lexer, "\"(\" is never closed");
		}
		if (c == '\n') {
			lexer->fault->line++;
			in_comment = false;
		} else if (in_comment || c == ';') {
			in_comment = true;
		} else if (c == '(' || c == ')') {
			if ((c == '(') == !!lexer->open_line)
				return lexer_fail(lexer, c == '(' ? "\"(\" inside parentheses" :
								    "\")\" without \"(\"");
			lexer->open_line = c == '(' ? lexer->fault->line : 0;
		} else if (c != ' ' && c != '\t' && c != '\r') {
			return true;
		}
	}
}

bool lexer_next_word(struct lexer *lexer)
{
	const char *ends;

	if (lexer->failed || !find_word(lexer))
		return false;
	lexer->quoted = span_take(&lexer->rest, "\"");
	ends = lexer->quoted ? "\"\n" : " \t\r\n;()\"";
	lexer->word.text = lexer->rest.text;
	while (!strchr(ends, peek(lexer)))
		if (!span_take(&lexer->rest, "\\") || peek(lexer) != '\n')
			skip(lexer);
	lexer->word.length = (int)(lexer->rest.text - lexer->word.text);
	if (!peek(lexer))
		return lexer_fail(lexer, "a NUL byte: this is not a text file");
	if (lexer->quoted && !span_take(&lexer->rest, "\""))
		return lexer_fail(lexer, "a quotation mark is never closed");
	return true;
}

bool lexer_need_word(struct lexer *lexer, const char *what)
{
	return lexer_next_word(lexer) || lexer_fail(lexer, "%s is missing", what);
}
