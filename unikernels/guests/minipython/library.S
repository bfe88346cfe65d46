/* SPDX-License-Identifier: BSD-2-Clause */
/* The modules that are written in Python, as a tar archive. */
	.section .rodata
	.globl library_start, library_end
library_start:
	.incbin "library.tar"
library_end:
