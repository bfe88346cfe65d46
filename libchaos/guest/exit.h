/* SPDX-License-Identifier: BSD-2-Clause */
/* How a guest's command ended, and the time limit that may end it. The record must be locked. */
#ifndef GUEST_EXIT_H
#define GUEST_EXIT_H

#include "xen/control.h"

#define EXIT_KILLED 137 /* as for SIGKILL */
#define EXIT_TIMED_OUT 124 /* as timeout(1) has it */

/* For a domain that has ended or is about to be destroyed. The first that is noted counts. */
void exit_note(struct chaos_host *host, struct record_facts *facts);
/* Note this end, and power the guest off. Returns -1 with errno. */
int exit_force(struct chaos_host *host, struct record *record, struct chaos_exit exit);

/* On the monotonic clock, or 0 if the guest has no limit or has ended. */
int64_t exit_deadline_ms(const struct record_facts *facts);
/* Stop a guest whose time is up, and bring `info` up to date. */
void exit_if_late(struct chaos_host *host, struct record *record, struct domain_info *info);

#endif
