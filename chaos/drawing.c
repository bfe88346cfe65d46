// SPDX-License-Identifier: BSD-2-Clause
#include "drawing.h"

#include <string.h>

#define ESC '\33'
#define SHIFT_OUT '\16'
#define DIGITS "0123456789"

/* Each is what follows the ESC, and each list ends with NULL. */

/* The cursor, line drawing, erasing the screen, and the modes that DRAWING_RESET undoes. */
static const char *const passed[] = { "7",   "8",    "D",    "E",     "M",     "(B",
				      "(0",  "[J",   "[0J",  "[1J",   "[2J",   "[4h",
				      "[4l", "[?7h", "[?7l", "[?25h", "[?25l", NULL };
/* Bracketed paste, keypad modes, the second screen and erasing the scrollback. */
static const char *const dropped[] = { "[?2004h", "[?2004l", "[?1h",	"[?1l", "=",
				       ">",	  "[?1049h", "[?1049l", "[3J",	NULL };

static bool is_among(const char *const *list, const char *sequence)
{
	while (*list && strcmp(*list, sequence) != 0)
		list++;
	return *list;
}

/* Whether it is "[", parameters made of those characters, and one of those last letters. */
static bool has_form(const char *sequence, const char *parameters, const char *letters)
{
	const char *last = sequence + 1 + strspn(sequence + 1, parameters);

	return sequence[0] == '[' && *last && !last[1] && strchr(letters, *last);
}

/* With several parameters, "T" makes xterm report the mouse. */
static bool only_draws(const char *sequence)
{
	return is_among(passed, sequence) || has_form(sequence, DIGITS ";:", "m") ||
	       has_form(sequence, DIGITS ";", "Hfr") ||
	       has_form(sequence, DIGITS, "@ABCDEFGKLMPSTXZ`ade") || has_form(sequence, "", "su");
}

static bool is_whole(const char *sequence, size_t length)
{
	char last = sequence[length - 1];

	return sequence[0] == '[' ? length > 1 && last >= '@' : last >= '0';
}

/* What was held is printable, so with its ESC spelled out it is plain text. */
static void show_sequence(struct drawing *drawing, FILE *out)
{
	if (drawing->in_sequence)
		fprintf(out, "\\x1b%.*s", (int)drawing->length, drawing->sequence);
	drawing->in_sequence = false;
}

static void extend_sequence(struct drawing *drawing, FILE *out, char byte)
{
	char *sequence = drawing->sequence;

	sequence[drawing->length++] = byte;
	sequence[drawing->length] = '\0';
	if (!is_whole(sequence, drawing->length)) {
		if (drawing->length == sizeof(drawing->sequence) - 1)
			show_sequence(drawing, out);
		return;
	}
	if (only_draws(sequence)) {
		drawing->needs_reset = true;
		fprintf(out, "%c%s", ESC, sequence);
	} else if (!is_among(dropped, sequence)) {
		show_sequence(drawing, out);
	}
	drawing->in_sequence = false;
}

static void draw_byte(struct drawing *drawing, FILE *out, unsigned char byte)
{
	if (drawing->in_sequence && byte >= ' ' && byte < 0x7f) {
		extend_sequence(drawing, out, (char)byte);
		return;
	}
	show_sequence(drawing, out);
	if (byte == ESC) {
		escape_finish(&drawing->text, out);
		drawing->in_sequence = true;
		drawing->length = 0;
	} else if (byte && strchr("\r\b\a\16\17", byte)) {
		escape_finish(&drawing->text, out);
		drawing->needs_reset |= byte == SHIFT_OUT;
		putc(byte, out);
	} else {
		escape_write(&drawing->text, out, &byte, 1);
	}
}

void drawing_write(struct drawing *drawing, FILE *out, const void *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		draw_byte(drawing, out, ((const unsigned char *)bytes)[i]);
}

void drawing_finish(struct drawing *drawing, FILE *out)
{
	show_sequence(drawing, out);
	escape_finish(&drawing->text, out);
}
