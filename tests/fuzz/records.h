/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The stream of docs/internals/formats.md, written and read without libchaos. The fuzzer could
 * never guess a checksum, so a stream is built from pieces, by their first letter:
 *
 *   R   a record: its type (4), and its payload
 *   P   a record of pages: the start of a struct save_run. The pages that it needs are made up
 *   X   damage to the stream so far: an offset (4), and the bits to flip there (1)
 *   C   cut the stream so far at an offset (4)
 *
 * Any other piece goes in as it is. A header comes before a record that would be first.
 */
#ifndef FUZZ_RECORDS_H
#define FUZZ_RECORDS_H

#include "fuzz.h"
#include "format/stream.h"

/* Fill in the first three and zero the rest. */
struct records {
	struct bytes rest;
	bool skips_pings;
	bool skips_disks; /* their content, and the answers to that */
	bool has_begun;
	uint64_t checksum;
	/* Of the record that was read last. The type is 0 at the end, and from any damage on. */
	uint32_t type;
	struct bytes payload;
};

/* Each result lasts until the next call of the same function. */
struct bytes records_build(struct bytes input);
/* All that there is to read from a file or a socket, which must be little. */
struct bytes records_collect(int fd);

/* Read the next record that is not optional, and return its type. */
uint32_t records_next(struct records *records);
/* Read empty records for as long as they have these types, which end with 0. Counts them. */
size_t records_match(struct records *records, const uint32_t *types);

#endif
