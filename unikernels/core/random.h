/* SPDX-License-Identifier: BSD-2-Clause */
/* Random numbers that a network peer cannot predict. */
#ifndef CORE_RANDOM_H
#define CORE_RANDOM_H

#include <stdint.h>

uint32_t random_u32(void);

#endif /* CORE_RANDOM_H */
