// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: marks write|check|soil DOMID
 *
 * From 8 MiB on in a PVH domain, make every other page all zeros, and give each of the rest one
 * bit in a different word, with 2 MiB of zeros after them. Or check that they are so, or set all
 * their bits. It maps the pages, and so shares nothing with a save.
 */
#define XC_WANT_COMPAT_MAP_FOREIGN_API

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <xenctrl.h>

#define FIRST_FRAME 2048
#define WORDS (XC_PAGE_SIZE / sizeof(uint64_t))
#define MIXED_PAGES (2 * WORDS)
#define PAGES (MIXED_PAGES + 512)

int main(int argc, char **argv)
{
	xc_interface *xen = xc_interface_open(NULL, NULL, 0);
	uint64_t(*pages)[WORDS];

	if (!xen || argc != 3)
		errx(2, "usage: marks write|check|soil DOMID");
	pages = xc_map_foreign_range(xen, strtoul(argv[2], NULL, 10), PAGES * XC_PAGE_SIZE,
				     PROT_READ | PROT_WRITE, FIRST_FRAME);
	if (!pages)
		err(EXIT_FAILURE, "cannot map the pages");
	for (size_t i = 0; i < PAGES; i++) {
		uint64_t wanted[WORDS] = { 0 };

		if (i < MIXED_PAGES)
			wanted[i / 2] = (uint64_t)(i % 2) << (i / 2 % 64);
		if (!strcmp(argv[1], "write"))
			memcpy(pages[i], wanted, sizeof(wanted));
		else if (!strcmp(argv[1], "soil"))
			memset(pages[i], 0xff, sizeof(wanted));
		else if (memcmp(pages[i], wanted, sizeof(wanted)) != 0)
			errx(EXIT_FAILURE, "frame %zu differs", FIRST_FRAME + i);
	}
	return EXIT_SUCCESS;
}
