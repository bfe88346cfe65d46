/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * From PVH's 32-bit entry to C in long mode. Virtual addresses equal physical
 * ones, in the first GiB (RAM) and the fourth (Xen's and the toolstack's pages).
 * The tables are part of the image, so there is next to nothing to compute.
 */
#include <xen/elfnote.h>

#include "core/note.h"

#define CR0_BITS 0x80010033 /* PG, WP, NE, ET, MP, PE */
#define CR4_BITS 0x620 /* OSXMMEXCPT, OSFXSR, PAE */
#define MSR_EFER 0xc0000080
#define EFER_BITS 0x900 /* NXE, LME */

#define WRITABLE 0x02
#define TABLE 0x23 /* accessed, writable, present */
#define DATA 0x8000000000000063 /* no execution, dirty, accessed, writable, present */
#define LARGE 0x80

#define CODE_SELECTOR 0x08

	elf_note "Xen", XEN_ELFNOTE_PHYS32_ENTRY, .long entry

	.text
	.code32
	.globl entry
entry:
	/* Make the code's pages read-only and executable. Eight bytes map 4,096. */
	mov $text_start, %eax
1:	mov %eax, %ecx
	shr $9, %ecx
	andl $~WRITABLE, small_pages(%ecx)
	movl $0, small_pages + 4(%ecx)
	add $0x1000, %eax
	cmp $text_end, %eax
	jb 1b

	mov $CR4_BITS, %eax
	mov %eax, %cr4
	mov $top_table, %eax
	mov %eax, %cr3
	mov $MSR_EFER, %ecx
	mov $EFER_BITS, %eax
	xor %edx, %edx
	wrmsr
	mov $CR0_BITS, %eax
	mov %eax, %cr0
	lgdt gdt_pointer
	ljmp $CODE_SELECTOR, $2f

	.code64
2:	mov $stack_top, %esp
	xor %ebp, %ebp
	mov %ebx, %edi
	call pvh_start

	.data
	.balign 8
	.globl gdt
gdt:
	.quad 0
	.quad 0x00af9b000000ffff /* 64-bit code */
	.quad 0, 0 /* the task state, which trap_init() fills in */
gdt_pointer:
	.word gdt_pointer - gdt - 1
	.long gdt

.macro map start, step, count, flags
	.set address, \start
	.rept \count
	.quad address + \flags
	.set address, address + \step
	.endr
.endm

	.section .page_tables, "aw"
	.balign 0x1000
top_table:
	.quad gigabytes + TABLE
	.balign 0x1000
gigabytes:
	.quad first_gigabyte + TABLE, 0, 0, fourth_gigabyte + TABLE
	.balign 0x1000
first_gigabyte:
	.quad small_pages + TABLE
	map 0x200000, 0x200000, 511, (DATA | LARGE)
fourth_gigabyte:
	map 0xc0000000, 0x200000, 512, (DATA | LARGE)
small_pages:
	.quad 0
	map 0x1000, 0x1000, 511, DATA
