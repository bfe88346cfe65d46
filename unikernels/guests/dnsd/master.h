/* SPDX-License-Identifier: BSD-2-Clause */
/* The master files of RFC 1035. */
#ifndef DNSD_MASTER_H
#define DNSD_MASTER_H

#include "lexer.h"
#include "zone.h"

/* The origin is the first one, or NULL. Whatever the result, zone_free() can follow. */
bool master_read(struct zone *zone, struct span text, const uint8_t *origin, struct fault *fault);

#endif /* DNSD_MASTER_H */
