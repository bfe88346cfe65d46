/* SPDX-License-Identifier: BSD-2-Clause */
/* The whole state of the host. */
#ifndef STANDIN_SURVEY_H
#define STANDIN_SURVEY_H

#include "xen.h"

struct survey {
	/* In alphabetical order, such as "image shell, pool, web running from flavour". */
	char text[256];
	int shells;
	int stale_claims; /* of MAC addresses, by no record */
};

/*
 * Require that each record is a whole guest or a whole shell, and that nothing else is there: no
 * link, domain, entry in a store or device.
 */
struct survey survey(struct chaos_host *host);

#endif
