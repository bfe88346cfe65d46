// SPDX-License-Identifier: BSD-2-Clause
/* Reading a kernel's ELF file. */
#include <elf.h>
#include <string.h>

#include "noxs_domain.h"
#include "xen/private.h"

struct bytes {
	const unsigned char *start;
	size_t size;
};

static bool holds(struct bytes bytes, uint64_t offset, uint64_t size)
{
	return offset <= bytes.size && size <= bytes.size - offset;
}

static bool copy_out(struct bytes bytes, uint64_t offset, void *out, size_t size)
{
	if (!holds(bytes, offset, size))
		return false;
	memcpy(out, bytes.start + offset, size);
	return true;
}

static uint64_t padded(uint64_t size)
{
	return (size + 3) & ~3ULL;
}

static bool has_noxs_note(struct bytes notes)
{
	Elf64_Nhdr note;

	for (uint64_t at = 0; copy_out(notes, at, &note, sizeof(note));) {
		uint64_t name = at + sizeof(note), descriptor = name + padded(note.n_namesz);
		uint32_t version;

		if (note.n_type == NOXS_NOTE_TYPE && note.n_namesz == sizeof(NOXS_NOTE_NAME) &&
		    note.n_descsz >= sizeof(version) &&
		    copy_out(notes, descriptor, &version, sizeof(version)) &&
		    !memcmp(notes.start + name, NOXS_NOTE_NAME, sizeof(NOXS_NOTE_NAME)))
			return version >= 1;
		at = descriptor + padded(note.n_descsz);
	}
	return false;
}

/* PVH kernels come in both classes. These two give the 64-bit form of either. */
static bool read_header(struct bytes file, Elf64_Ehdr *header)
{
	Elf32_Ehdr narrow;

	if (!copy_out(file, 0, &narrow, sizeof(narrow)) ||
	    memcmp(narrow.e_ident, ELFMAG, SELFMAG) != 0)
		return false;
	if (narrow.e_ident[EI_CLASS] == ELFCLASS64)
		return copy_out(file, 0, header, sizeof(*header));
	*header = (Elf64_Ehdr){ .e_phoff = narrow.e_phoff,
				.e_phentsize = narrow.e_phentsize,
				.e_phnum = narrow.e_phnum };
	return true;
}

static bool read_segment(struct bytes file, const Elf64_Ehdr *header, uint64_t index,
			 Elf64_Phdr *segment)
{
	uint64_t at = header->e_phoff + index * header->e_phentsize;
	Elf32_Phdr narrow;

	if (header->e_ident[EI_CLASS] == ELFCLASS64)
		return copy_out(file, at, segment, sizeof(*segment));
	if (!copy_out(file, at, &narrow, sizeof(narrow)))
		return false;
	*segment = (Elf64_Phdr){ .p_type = narrow.p_type,
				 .p_offset = narrow.p_offset,
				 .p_filesz = narrow.p_filesz };
	return true;
}

struct elf_facts elf_inspect(const void *start, size_t size)
{
	const struct bytes file = { start, size };
	struct elf_facts facts = { 0 };
	size_t notes_left = size; /* segments that overlap must not multiply the work */
	Elf64_Ehdr header;
	Elf64_Phdr segment;

	if (!read_header(file, &header) || header.e_phoff > size)
		return facts;
	for (uint64_t i = 0; i < header.e_phnum; i++) {
		if (!read_segment(file, &header, i, &segment) ||
		    (segment.p_filesz && !holds(file, segment.p_offset, segment.p_filesz)))
			return facts;
		if (segment.p_type != PT_NOTE || !segment.p_filesz || segment.p_filesz > notes_left)
			continue;
		notes_left -= segment.p_filesz;
		facts.speaks_noxs |= has_noxs_note(
			(struct bytes){ file.start + segment.p_offset, segment.p_filesz });
	}
	facts.whole = true;
	return facts;
}
