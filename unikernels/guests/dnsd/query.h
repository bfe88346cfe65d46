/* SPDX-License-Identifier: BSD-2-Clause */
/* Reading a query. */
#ifndef DNSD_QUERY_H
#define DNSD_QUERY_H

#include "name.h"

#define HEADER_SIZE 12
#define CLASS_IN 1
#define CLASS_ANY 255

#define FLAG_RESPONSE 0x8000
#define FLAG_OPCODE 0x7800
#define FLAG_AUTHORITATIVE 0x0400
#define FLAG_TRUNCATED 0x0200
#define FLAG_RECURSION_DESIRED 0x0100
#define FLAG_CHECKING_DISABLED 0x0010
#define EDNS_DNSSEC_OK 0x8000

enum rcode {
	RCODE_NOERROR,
	RCODE_FORMERR,
	RCODE_NXDOMAIN = 3,
	RCODE_NOTIMP,
	RCODE_REFUSED,
	RCODE_BADVERS = 16,
};

struct query {
	uint16_t id, flags;
	enum rcode refusal;
	const uint8_t *name; /* in the message, or NULL if the question cannot be read */
	uint16_t type, class;
	bool has_edns;
	uint16_t edns_size, edns_flags;
};

/* False for what deserves no answer at all. */
bool query_read(struct query *query, const uint8_t *message, size_t size);

#endif /* DNSD_QUERY_H */
