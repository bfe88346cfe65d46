// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: pages limit|held DOMID    the pages that Xen allows a domain, or that it has
 *        pages free NODE           the free pages of a NUMA node
 *        pages high NODE           those of them above 512 MiB
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xenctrl.h>

#define NODES_MAX 64
#define HIGH_BITS 30

int main(int argc, char **argv)
{
	xc_interface *xen = xc_interface_open(NULL, NULL, 0);
	unsigned long number = argc == 3 ? strtoul(argv[2], NULL, 10) : 0;
	xc_meminfo_t nodes[NODES_MAX];
	unsigned int count = NODES_MAX;
	xc_domaininfo_t info;

	if (!xen || argc != 3)
		errx(2, "usage: pages limit|held DOMID, or pages free|high NODE");
	if (!strcmp(argv[1], "high")) {
		if (xc_availheap(xen, HIGH_BITS, 0, (int)number, &nodes[0].memfree))
			err(EXIT_FAILURE, "node %lu", number);
		return printf("%lu\n", nodes[0].memfree / XC_PAGE_SIZE) < 0;
	}
	if (!strcmp(argv[1], "free")) {
		if (xc_numainfo(xen, &count, nodes, NULL) || number >= count)
			errx(EXIT_FAILURE, "there is no node %lu", number);
		return printf("%lu\n", nodes[number].memfree / XC_PAGE_SIZE) < 0;
	}
	if (xc_domain_getinfo_single(xen, number, &info))
		err(EXIT_FAILURE, "domain %lu", number);
	return printf("%lu\n", strcmp(argv[1], "limit") ? info.tot_pages : info.max_pages) < 0;
}
