/* SPDX-License-Identifier: BSD-2-Clause */
/* An open loop: requests go out on schedule, whether or not the earlier ones have been answered. */
#ifndef PACE_H
#define PACE_H

#include <stdbool.h>

#include "../timing.h"

struct pace {
	long count;
	double interval_us;
	double patience_us; /* for the next answer, once all are sent */
	int fd; /* readable when there may be an answer */
	void (*send)(long number, double due_us);
	/* It must not wait. Returns false if there was nothing to read. */
	bool (*receive)(void);
};

/* Returns the microseconds from the first request to the last answer. */
double pace_run(const struct pace *pace);
/* Let the socket hold all that a late reader or a slow guest leaves in it. */
void pace_enlarge_buffers(int fd);
/* Of an even number of bytes. */
uint16_t internet_checksum(const void *bytes, size_t size);

#endif
