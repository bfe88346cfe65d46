/* SPDX-License-Identifier: BSD-2-Clause */
/* The words of a master file. An entry is a line, or more of them inside parentheses. */
#ifndef DNSD_LEXER_H
#define DNSD_LEXER_H

#include "core/span.h"

struct fault {
	uint32_t line;
	char text[192];
};

struct lexer {
	/* The owner sets these, and zeroes the rest. */
	struct span rest;
	struct fault *fault; /* its line is kept up to date */

	struct span word; /* the last one, with its escapes and without its quotes */
	bool quoted, failed;
	uint32_t open_line; /* of a parenthesis, or 0 */
};

/* Go to the start of the next line. False at the end of the file, or after a fault. */
bool lexer_next_entry(struct lexer *lexer);

/* False at the end of the entry, or after a fault. */
bool lexer_next_word(struct lexer *lexer);

/* The same, and the entry's end is a fault. `what` is such as "a name". */
bool lexer_need_word(struct lexer *lexer, const char *what);

/* These keep the first fault and return false. The second quotes the last word. */
__printf_like(2, 3) bool lexer_fail(struct lexer *lexer, const char *format, ...);
bool lexer_reject(struct lexer *lexer, const char *why);

#endif /* DNSD_LEXER_H */
