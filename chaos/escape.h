/* SPDX-License-Identifier: BSD-2-Clause */
/* Printing bytes from guests and users so that a terminal shows them and does not obey them. */
#ifndef CHAOS_ESCAPE_H
#define CHAOS_ESCAPE_H

#include <stddef.h>
#include <stdio.h>

/* What is held back until the next byte shows what it is. Zero it to start. */
struct escaper {
	unsigned char held[4];
	size_t count;
};

/*
 * Pass printable UTF-8, tabs and newlines, drop the CR of a CRLF, and write any
 * other byte as \xNN. The result does not depend on how the input is cut up.
 */
void escape_write(struct escaper *escaper, FILE *out, const void *bytes, size_t size);
void escape_finish(struct escaper *escaper, FILE *out);

/* The same for a whole string, and for its newlines too. */
void escape_line(FILE *out, const char *text);

/* Print JSON with the control characters that JSON itself allows (DEL and C1) as \u00NN. */
void escape_json(FILE *out, const char *json);

#endif
