/* SPDX-License-Identifier: BSD-2-Clause */
/* The entries of the CPU's 32 exceptions, four bytes each. None of them returns. */
	.text
	.globl trap_entries
	.balign 4
trap_entries:
	.set vector, 0
	.rept 32
	/* Spelled out, so that the assembler cannot pick a longer jump. */
	.byte 0x6a, vector /* push $vector */
	.byte 0xeb, 4 * (31 - vector) /* jmp past the last entry */
	.set vector, vector + 1
	.endr

	mov %rsp, %rdi
	and $-16, %rsp
	cld
	call trap_report
