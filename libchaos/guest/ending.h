/* SPDX-License-Identifier: BSD-2-Clause */
/* What a guest's end means, and what is kept of it. All of these need its record locked. */
#ifndef GUEST_ENDING_H
#define GUEST_ENDING_H

#include <stdbool.h>

#include "xen/control.h"

/* What its config says to do, given a domain that has shut down. */
enum config_action ending_action(const struct record_facts *facts, const struct domain_info *info);
/*
 * Whether it has asked to go on in its domain, with its memory, as kexec and kdump do, and can. Xen
 * has no soft reset for PV, and under noxs the next kernel could not map the control pages that the
 * last one still has.
 */
bool ending_is_soft_reset(const struct record_facts *facts, const struct domain_info *info);

/* Add to the journal, once each, that the guest got ready and that it ended. */
void ending_announce(struct chaos_host *host, struct record *record,
		     const struct domain_info *info);
/* Say in the guest's log that an action failed, as any process may be the one to try it. */
void ending_complain(struct chaos_host *host, const struct record_facts *facts, const char *what,
		     const struct chaos_error *error);
/* Dump its core, once. It fails, as lease_end() does, only if the guest is no longer ours. */
int ending_dump_core(struct chaos_host *host, struct record *record);

/* A store's status in words, such as "crashed". This needs no record. */
const char *ending_word(int status);

/* Run its devices' scripts. A failure stops nothing: it goes to its log, and to `complaint`. */
void ending_tear_down(struct chaos_host *host, const struct record *record,
		      struct chaos_error *complaint);

#endif
