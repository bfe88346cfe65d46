/* SPDX-License-Identifier: BSD-2-Clause */
/* A PV guest starts in long mode, with its memory mapped and start_info's address in %rsi. */
#include <xen/elfnote.h>

#include "core/note.h"

	elf_note "Xen", XEN_ELFNOTE_LOADER, .asciz "generic"
	elf_note "Xen", XEN_ELFNOTE_XEN_VERSION, .asciz "xen-3.0"
	elf_note "Xen", XEN_ELFNOTE_VIRT_BASE, .quad 0
	elf_note "Xen", XEN_ELFNOTE_PADDR_OFFSET, .quad 0
	elf_note "Xen", XEN_ELFNOTE_ENTRY, .quad entry

	.text
	.globl entry
entry:
	mov $stack_top, %esp
	mov %rsi, %rdi
	call pv_start
