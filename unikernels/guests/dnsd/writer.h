/* SPDX-License-Identifier: BSD-2-Clause */
/* Writing a message, with its names compressed. */
#ifndef DNSD_WRITER_H
#define DNSD_WRITER_H

#include "zone.h"

#define WRITER_NAMES 64

struct writer {
	uint8_t *message;
	size_t size, limit;
	bool overflowed;
	/* Names that later ones can point to. Each must stay where it is. */
	size_t name_count;
	struct {
		const uint8_t *name;
		uint16_t offset, size;
	} names[WRITER_NAMES];
};

void writer_start(struct writer *writer, uint8_t *message, size_t limit);

/* Forget all that was written from that size on, and that it overflowed. */
void writer_rewind(struct writer *writer, size_t size);

void write_u16(struct writer *writer, uint16_t value);
void write_name(struct writer *writer, const uint8_t *name);
void write_record(struct writer *writer, const uint8_t *owner, const struct record *record,
		  uint32_t ttl);

#endif /* DNSD_WRITER_H */
