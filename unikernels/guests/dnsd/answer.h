/* SPDX-License-Identifier: BSD-2-Clause */
/* An authoritative server's answer to a query. */
#ifndef DNSD_ANSWER_H
#define DNSD_ANSWER_H

#include "zone.h"

/* What fits in one packet on any path. */
#define ANSWER_MAX_UDP 1232
#define ANSWER_MAX_TCP 65535

/* The reply must have room for the transport's most. Returns its size, or 0 to send none. */
size_t answer_query(const struct zone *zone, const uint8_t *message, size_t size, bool over_tcp,
		    uint8_t *reply);

#endif /* DNSD_ANSWER_H */
