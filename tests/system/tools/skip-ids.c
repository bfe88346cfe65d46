// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: skip-ids COUNT
 *
 * Use up domain ids. Xen picks the next id before it looks at the request, so one that it
 * refuses does that a hundred times faster than a real domain.
 */
#include <err.h>
#include <stdlib.h>

#include "../trial/holdings.h"

int main(int argc, char **argv)
{
	for (long count = argc == 2 ? strtol(argv[1], NULL, 10) : 0; count > 0; count--) {
		struct xen_domctl_createdomain no_vcpus = { 0 };
		uint32_t domid = 0;

		if (!xc_domain_create(xen_handle(), &domid, &no_vcpus))
			errx(EXIT_FAILURE, "Xen made domain %u", domid);
	}
	return EXIT_SUCCESS;
}
