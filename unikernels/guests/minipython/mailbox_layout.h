/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * How Dom0 gives minipython a program and takes its result, with no ramdisk and no console.
 *
 * Before the guest first runs, Dom0 puts the program and this header at the end of its memory,
 * with room for the output after them. The word mailbox=ADDRESS on the command line says, in
 * decimal, where the header is. Dom0 reads the result once the guest has ended or is out of time.
 */
#ifndef MINIPYTHON_MAILBOX_LAYOUT_H
#define MINIPYTHON_MAILBOX_LAYOUT_H

#include <stdint.h>

#define MAILBOX_WORD "mailbox="
#define MAILBOX_MAGIC 0x3179706d /* "mpy1" */

/* The program starts this far before the header. */
#define MAILBOX_PROGRAM_ROOM(size) (((size) + 7UL) & ~7UL)

enum mailbox_ending {
	MAILBOX_UNFINISHED,
	MAILBOX_EXITED,
	MAILBOX_OUT_OF_MEMORY, /* it exited, as a failed allocation was not caught */
	MAILBOX_OUT_OF_ROOM, /* for output, of which all that fitted is there */
};

struct mailbox {
	/* Dom0 writes these. */
	uint32_t magic;
	uint32_t program_size;
	uint32_t output_limit;
	/* Dom0 clears these, and the guest writes them. */
	uint32_t output_size; /* after the bytes that it counts */
	uint32_t exit_status;
	uint32_t ending; /* enum mailbox_ending */
};

#endif /* MINIPYTHON_MAILBOX_LAYOUT_H */
