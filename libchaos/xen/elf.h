/* SPDX-License-Identifier: BSD-2-Clause */
/* What libxenguest does not tell about a kernel's ELF file. */
#ifndef XEN_ELF_H
#define XEN_ELF_H

#include <stdbool.h>
#include <stddef.h>

struct elf_facts {
	bool whole; /* every segment lies inside the file */
	bool speaks_noxs;
};

/* The bytes may be anything. */
struct elf_facts elf_inspect(const void *file, size_t size);

#endif
