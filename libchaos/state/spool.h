/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Xen can save a PV guest only once that has run and suspended itself. One that arrives must not
 * run while it is in doubt, so until then its stream is kept in a file, named after its token.
 */
#ifndef STATE_SPOOL_H
#define STATE_SPOOL_H

#include "format/stream.h"
#include "state/record.h"

#define SPOOL_FOLDER STATE_FOLDER "/arrivals"

struct spool {
	int fd; /* or -1 */
	uint64_t size, limit;
	const struct record_facts *guest;
};

/* These cannot fail. A spool that finds no room is dropped, as a save would find none either. */
void spool_begin(struct spool *spool, const struct record_facts *guest, uint32_t maxmem_mib);
/* For a stream's `observe`. */
void spool_add(void *spool, const struct stream *stream);
void spool_end(struct spool *spool);

/* For reading. -1 with errno. */
int spool_open(const struct record_facts *guest);
void spool_remove(const struct record_facts *guest);
/* Remove those that have no record, as after a crash of the host. */
void spool_sweep(int run);

#endif
