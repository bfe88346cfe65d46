/* SPDX-License-Identifier: BSD-2-Clause */
/* The guest's line to the toolstack. With neither store, it does nothing. */
#ifndef STORE_SYSCTL_H
#define STORE_SYSCTL_H

#include "core/base.h"

#define SYSCTL_SEED_SIZE 32

/* From now on, event_dispatch() obeys requests to power off and to reboot. */
void sysctl_init(void);
void sysctl_ignore_shutdown(void);

void sysctl_report_ready(void);

/* Copy the value of a NOXS_SYSCTL_* key. False if it is missing or does not fit. */
bool sysctl_read(const char *key, char *value, size_t size);

/* False if the toolstack gave none. */
bool sysctl_seed(uint8_t seed[SYSCTL_SEED_SIZE]);

#endif /* STORE_SYSCTL_H */
