/* SPDX-License-Identifier: BSD-2-Clause */
/* A wait that is a series of tries, for a lock that takes no time limit. */
#ifndef BASE_PATIENCE_H
#define BASE_PATIENCE_H

#include <stdint.h>

/* Fill in the limit and zero the rest. */
struct patience {
	int limit_ms;
	int64_t deadline_ms;
	unsigned int nap_us;
};

/* Sleep before the next try, each time a little longer. Fails with ETIMEDOUT past the limit. */
int patience_nap(struct patience *patience);

#endif
