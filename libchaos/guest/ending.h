/* SPDX-License-Identifier: BSD-2-Clause */
/* What a guest's end means, and what is kept of it. All of these need its record locked. */
#ifndef GUEST_ENDING_H
#define GUEST_ENDING_H

#include "base/host.h"
#include "state/record.h"

/* What its config says to do, given a domain that has shut down. */
enum config_action ending_action(const struct record_facts *facts, const xc_domaininfo_t *info);
/* Whether that domain has ended, and is not just suspended for a save. */
bool ending_has_come(const struct record_facts *facts, const xc_domaininfo_t *info);

/* Add to the journal, once each, that the guest got ready and that it ended. */
void ending_announce(struct chaos_host *host, struct record *record, const xc_domaininfo_t *info);
/* Say in the guest's log that an action failed, as any process may be the one to try it. */
void ending_complain(struct chaos_host *host, const struct record_facts *facts, const char *what,
		     const struct chaos_error *error);
/* Dump its core, once. It fails, as lease_end() does, only if the guest is no longer ours. */
int ending_dump_core(struct chaos_host *host, struct record *record);

/* A store's status in words, such as "crashed". This needs no record. */
const char *ending_word(int status);

#endif
