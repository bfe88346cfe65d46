// SPDX-License-Identifier: BSD-2-Clause
#include "traceback.h"

#include <string.h>

#include "py/runtime.h"

#define REPEATS_SHOWN 3

/* As MicroPython keeps them, with the innermost first. */
struct frame {
	size_t file, line, block;
};

static void print_frame(const struct frame *frame)
{
	mp_printf(&mp_plat_print, "  File \"%q\", line %d", frame->file, (int)frame->line);
	mp_printf(&mp_plat_print, frame->block ? ", in %q\n" : "\n", frame->block);
}

static void print_frames(const struct frame *frames, size_t count)
{
	if (count)
		mp_print_str(&mp_plat_print, "Traceback (most recent call last):\n");
	while (count) {
		const struct frame *frame = &frames[count - 1];
		int repeats = 0;

		for (; count && !memcmp(frame, &frames[count - 1], sizeof(*frame)); count--)
			if (repeats++ < REPEATS_SHOWN)
				print_frame(frame);
		if (repeats > REPEATS_SHOWN)
			mp_printf(&mp_plat_print, "  [Previous line repeated %d more times]\n",
				  repeats - REPEATS_SHOWN);
	}
}

void traceback_print(mp_obj_t exception)
{
	size_t count, *words;
	nlr_buf_t handler;

	mp_obj_exception_get_traceback(exception, &count, &words);
	print_frames((const struct frame *)words, count * sizeof(*words) / sizeof(struct frame));
	if (!nlr_push(&handler)) {
		mp_obj_print_helper(&mp_plat_print, exception, PRINT_EXC);
		nlr_pop();
	} else {
		mp_printf(&mp_plat_print, "<unprintable %s>", mp_obj_get_type_str(exception));
	}
	mp_print_str(&mp_plat_print, "\n");
}
