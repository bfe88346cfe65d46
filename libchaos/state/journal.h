/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The journal of events: one file of equal entries, to which whoever does something appends.
 * It needs no daemon and no lock. Its old end is punched out, so offsets never change.
 */
#ifndef STATE_JOURNAL_H
#define STATE_JOURNAL_H

#include "state/record.h"

#define JOURNAL_FILE "events"
#define JOURNAL_KEPT 16384 /* entries, at least */

/* Its size divides a page's, so that it is written whole or not at all. A hole reads as LOST. */
struct chaos_event {
	uint64_t time_ns;
	uint32_t kind;
	uint32_t domid;
	char uuid[UUID_SIZE];
	char name[CONFIG_NAME_MAX + 1];
	uint8_t exit_cause, exit_status;
	char zero[72];
};

_Static_assert(sizeof(struct chaos_event) == 256 && CHAOS_EVENT_LOST == 0, "the journal's format");

/* An event that cannot be written is dropped: that must not fail what it reports. */
void journal_add(int run, enum chaos_event_kind kind, const struct record_facts *guest);
/* Whether its last event is that recent, give or take a tick of the kernel. */
bool journal_grew_within(int run, int ms);
/* How a guest that has gone ended, by its last event. The cause is CHAOS_EXIT_NONE if that has too.
 */
struct chaos_exit journal_find_exit(int run, const struct record_facts *guest);

#endif
