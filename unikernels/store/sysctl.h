/* SPDX-License-Identifier: BSD-2-Clause */
/* The guest's line to the toolstack. With neither store, it does nothing. */
#ifndef STORE_SYSCTL_H
#define STORE_SYSCTL_H

#include "core/base.h"

#define SYSCTL_SEED_SIZE 32

/* Once in each domain. Then event_dispatch() obeys requests to shut down, suspend and fork. */
void sysctl_init(void);
void sysctl_ignore_shutdown(void);

/*
 * Replace what a request to suspend does, which is sysctl_accept_suspend() and suspend_guest().
 * With NULL, given before the announcement, the guest does not offer to suspend.
 */
void sysctl_on_suspend(void (*handler)(void));
void sysctl_accept_suspend(void);

/* Say that the guest can suspend. Only a long wait before it is ready needs this call. */
void sysctl_announce(void);

/* In a guest that is being baked, this returns in each copy. See core/copy.h. */
void sysctl_report_ready(void);

/* In a new domain, say again what the guest had said. A resume hook can hold that back. */
void sysctl_resume(void);
void sysctl_hold_ready(void);
void sysctl_release_ready(void);

/* Copy the value of a NOXS_SYSCTL_* key. False if it is missing or does not fit. */
bool sysctl_read(const char *key, char *value, size_t size);

/* False if the toolstack gave none. */
bool sysctl_seed(uint8_t seed[SYSCTL_SEED_SIZE]);

#endif /* STORE_SYSCTL_H */
