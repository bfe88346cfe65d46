/* SPDX-License-Identifier: BSD-2-Clause */
/* Random numbers that a network peer cannot predict. */
#ifndef CORE_RANDOM_H
#define CORE_RANDOM_H

#include "core/base.h"

uint32_t random_u32(void);
void random_bytes(void *bytes, size_t size);

/* Whether this domain's seed came from the toolstack or RDRAND. If not, make no keys. */
bool random_has_entropy(void);

/* In a new domain, give no number that another copy of the guest will. */
void random_resume(void);

#endif /* CORE_RANDOM_H */
