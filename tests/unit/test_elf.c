// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: missing a noxs note, seeing one that is not there, or reading past a kernel. */
#include <elf.h>

#include "xen/private.h"
#include "unit.h"

struct notes {
	Elf64_Nhdr xen;
	char xen_name[4], xen_value[8];
	Elf64_Nhdr noxs;
	char noxs_name[8];
	uint32_t version;
};

static const struct notes notes = { { 4, 5, 1 }, "Xen", "other", { 5, 4, 1 }, "noxs", 1 };

struct sample {
	Elf64_Ehdr header;
	Elf64_Phdr segment;
	struct notes notes;
};

static struct sample good_kernel(void)
{
	return (struct sample){
		.header = { .e_ident = ELFMAG "\2",
			    .e_phoff = offsetof(struct sample, segment),
			    .e_phentsize = sizeof(Elf64_Phdr),
			    .e_phnum = 1 },
		.segment = { .p_type = PT_NOTE,
			     .p_offset = offsetof(struct sample, notes),
			     .p_filesz = sizeof(notes) },
		.notes = notes,
	};
}

static void finds_the_note_in_either_class(void **state UNUSED)
{
	struct sample wide = good_kernel();
	struct narrow {
		Elf32_Ehdr header;
		Elf32_Phdr segment;
		struct notes notes;
	} narrow = {
		{ .e_ident = ELFMAG "\1", .e_phoff = 52, .e_phentsize = 32, .e_phnum = 1 },
		{ .p_type = PT_NOTE, .p_offset = 84, .p_filesz = sizeof(notes) },
		notes,
	};

	assert_true(elf_inspect(&wide, sizeof(wide)).speaks_noxs);
	assert_true(elf_inspect(&narrow, sizeof(narrow)).speaks_noxs);
	wide.notes.noxs_name[0] = 'b';
	assert_true(elf_inspect(&wide, sizeof(wide)).whole);
	assert_false(elf_inspect(&wide, sizeof(wide)).speaks_noxs);
}

/* A copy of just the right size, so that ASan sees any read past it. */
static struct elf_facts inspect_copy(const struct sample *kernel, size_t size)
{
	void *copy = malloc(size);
	struct elf_facts facts = elf_inspect(memcpy(copy, kernel, size), size);

	free(copy);
	return facts;
}

static void cut_file_is_not_whole(void **state UNUSED)
{
	struct sample kernel = good_kernel();
	size_t end = offsetof(struct sample, notes) + sizeof(notes);

	assert_true(inspect_copy(&kernel, end).whole);
	for (size_t size = 1; size < end; size++)
		assert_false(inspect_copy(&kernel, size).whole);
}

static void damaged_file_is_read_within_bounds(void **state UNUSED)
{
	unsigned int seed = 4, whole = 0;

	for (int round = 0; round < 50000; round++) {
		struct sample kernel = good_kernel();

		for (int i = 0; i < 4; i++)
			((uint8_t *)&kernel)[rand_r(&seed) % sizeof(kernel)] =
				round % 2 ? 0xff : rand_r(&seed);
		whole += inspect_copy(&kernel, sizeof(kernel)).whole;
	}
	assert_in_range(whole, 1000, 49000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(finds_the_note_in_either_class),
		cmocka_unit_test(cut_file_is_not_whole),
		cmocka_unit_test(damaged_file_is_read_within_bounds),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
