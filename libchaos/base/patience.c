// SPDX-License-Identifier: BSD-2-Clause
/* A wait that is a series of tries, for a lock that takes no time limit. */
#include <errno.h>
#include <unistd.h>

#include "base/system.h"

#define FIRST_NAP_US 100
#define LONGEST_NAP_US 20000

int patience_nap(struct patience *patience)
{
	if (!patience->deadline_ms) {
		patience->deadline_ms = monotonic_ms() + patience->limit_ms;
		patience->nap_us = FIRST_NAP_US;
	}
	if (monotonic_ms() >= patience->deadline_ms) {
		errno = ETIMEDOUT;
		return -1;
	}
	usleep(patience->nap_us);
	if (patience->nap_us < LONGEST_NAP_US)
		patience->nap_us += patience->nap_us / 4;
	return 0;
}
