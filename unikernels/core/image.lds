/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Page 0 stays unmapped, and the stack lies right above it, so that a null
 * pointer and an overflow both fault. The toolstack maps, zeroes and fills each
 * page of the load segment, so what needs no initial value lies below that.
 */
ENTRY(entry)

PHDRS
{
	image PT_LOAD;
	notes PT_NOTE;
}

SECTIONS
{
	. = 0x1000;
	.noinit (NOLOAD) : {
		stack_bottom = .;
		. += DEFINED(stack_kib) ? stack_kib * 1K : 32K;
		stack_top = .;
		*(.noinit)
	} :NONE

	. = ALIGN(0x1000);
	text_start = .;
	.text : { *(.text .text.*) } :image
	.rodata : { *(.rodata .rodata.*) }
	.notes : { KEEP(*(.note.guest)) } :image :notes

	. = ALIGN(0x1000);
	text_end = .;
	.data : { *(.page_tables) *(.data .data.*) } :image
	.bss : { *(SORT_BY_ALIGNMENT(.bss*)) }
	image_end = .;

	/DISCARD/ : { *(.note.* .comment .eh_frame) }
}

ASSERT(text_end <= 2M, "the code must lie where pages are mapped one by one")
