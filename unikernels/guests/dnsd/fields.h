/* SPDX-License-Identifier: BSD-2-Clause */
/* A record's data, from the words of a master file. */
#ifndef DNSD_FIELDS_H
#define DNSD_FIELDS_H

#include "lexer.h"
#include "zone.h"

#define RECORD_MAX_DATA 16384

/* Seconds, or such as "1h30m". */
bool fields_parse_time(struct span text, uint32_t *seconds);

/* Read the data for the record's type. It must have room for the most. The origin may be NULL. */
bool fields_read(struct lexer *lexer, const uint8_t *origin, struct record *record);

#endif /* DNSD_FIELDS_H */
