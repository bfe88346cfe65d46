/* SPDX-License-Identifier: BSD-2-Clause */
/* Letting a guest draw on a terminal, and do nothing else with it. */
#ifndef CHAOS_DRAWING_H
#define CHAOS_DRAWING_H

#include <stdbool.h>

#include "escape.h"

/* Undoes all that drawing_write() lets a guest leave set. It keeps the cursor where it is. */
#define DRAWING_RESET "\0337\33[r\0338\33[m\33(B\17\33[4l\33[?7h\33[?25h"

/* Zero it to start. */
struct drawing {
	struct escaper text;
	char sequence[64]; /* what has followed an ESC so far */
	size_t length;
	bool in_sequence;
	bool needs_reset;
};

/*
 * Pass printable UTF-8, CR, LF, BS, BEL, tab, and whole sequences that set colours, move the
 * cursor or erase. Drop a few modes that shells and editors set unasked, and write any other
 * control byte as \xNN. The result does not depend on how the input is cut up.
 */
void drawing_write(struct drawing *drawing, FILE *out, const void *bytes, size_t size);
void drawing_finish(struct drawing *drawing, FILE *out);

#endif
