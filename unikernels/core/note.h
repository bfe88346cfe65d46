/* SPDX-License-Identifier: BSD-2-Clause */
/* For assembly files: an ELF note whose descriptor is one directive, such as ".long 1". */
#ifndef CORE_NOTE_H
#define CORE_NOTE_H

/* clang-format off */
.macro elf_note name, type, descriptor:vararg
	.pushsection .note.guest, "a", @note
	.balign 4
	.long 2f - 1f, 4f - 3f, \type
1:	.asciz "\name"
2:	.balign 4
3:	\descriptor
4:	.balign 4
	.popsection
.endm
/* clang-format on */

#endif /* CORE_NOTE_H */
