/* SPDX-License-Identifier: BSD-2-Clause */
/* The types of record, and the layout of each one's data. */
#ifndef DNSD_TYPES_H
#define DNSD_TYPES_H

#include "core/span.h"

enum {
	TYPE_A = 1,
	TYPE_NS = 2,
	TYPE_CNAME = 5,
	TYPE_SOA = 6,
	TYPE_MX = 15,
	TYPE_AAAA = 28,
	TYPE_SRV = 33,
	TYPE_DNAME = 39,
	TYPE_OPT = 41,
	TYPE_DS = 43,
	TYPE_FIRST_META = 128,
	TYPE_IXFR = 251,
	TYPE_AXFR = 252,
	TYPE_ANY = 255,
};

#define MAX_FIELDS 7

enum field {
	FIELD_END,
	FIELD_NAME, /* may be compressed */
	FIELD_PLAIN_NAME,
	FIELD_IPV4,
	FIELD_IPV6,
	FIELD_U8,
	FIELD_U16,
	FIELD_U32,
	FIELD_TIME,
	FIELD_STRING,
	FIELD_BARE_STRING, /* with no length in front */
	FIELD_STRINGS, /* up to the end */
	FIELD_HEX, /* up to the end */
};

struct type {
	const char *name;
	uint16_t number;
	uint8_t fields[MAX_FIELDS + 1];
};

/* NULL for one that has no entry. */
const struct type *type_named(struct span name);
const struct type *type_numbered(uint16_t number);

#endif /* DNSD_TYPES_H */
