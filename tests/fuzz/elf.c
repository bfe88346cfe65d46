// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: reading past a kernel, finding a noxs note that it lacks, or refusing a whole
 * kernel for what follows it.
 *
 * The input is the kernel, as it is after decompression.
 */
#include "xen/private.h"

#include <elf.h>

#include "fuzz.h"
#include "noxs_domain.h"

#define TRAILER_SIZE 64

static void check_with_trailer(struct bytes kernel)
{
	uint8_t *longer = malloc(kernel.size + TRAILER_SIZE);

	check(longer);
	memcpy(longer, kernel.at, kernel.size);
	memset(longer + kernel.size, 1, TRAILER_SIZE);
	check(elf_inspect(longer, kernel.size + TRAILER_SIZE).whole);
	free(longer);
}

bool fuzz_target(struct bytes input)
{
	struct elf_facts facts = elf_inspect(input.at, input.size);

	if (facts.speaks_noxs)
		check(memmem(input.at, input.size, NOXS_NOTE_NAME, sizeof(NOXS_NOTE_NAME)));
	if (facts.whole) {
		check(input.size >= sizeof(Elf32_Ehdr) && !memcmp(input.at, ELFMAG, SELFMAG));
		check_with_trailer(input);
	}
	return facts.whole && facts.speaks_noxs;
}
