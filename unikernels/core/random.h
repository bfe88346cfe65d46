/* SPDX-License-Identifier: BSD-2-Clause */
/* Random numbers that a network peer cannot predict. */
#ifndef CORE_RANDOM_H
#define CORE_RANDOM_H

#include <stdint.h>

uint32_t random_u32(void);

/* In a new domain, give no number that another copy of the guest will. */
void random_resume(void);

#endif /* CORE_RANDOM_H */
