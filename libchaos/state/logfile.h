/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A guest's log is two files: NAME.log, and before it NAME.old. When the first
 * is full it replaces the second, so a log keeps between one and two times
 * LOGFILE_PART_MAX of the latest output. The log of the guest that had the
 * name before is NAME.log.1 and NAME.old.1.
 *
 * Output that cannot be written is counted in /run, as the disk may be full, until
 * there is room for a line that says so.
 */
#ifndef STATE_LOGFILE_H
#define STATE_LOGFILE_H

#include "base/host.h"
#include "state/record.h"

#define LOGFILE_PART_MAX (512 * 1024)
#define LOGFILE_NOTE_SIZE 160

enum logfile_part {
	LOGFILE_CURRENT,
	LOGFILE_OLD,
	LOGFILE_LOSS,
	LOGFILE_PARTS
};

/* These two return -1 and set errno on failure. */
int logfile_open(const struct chaos_host *host, const char *name, bool previous,
		 enum logfile_part part, int flags);
/* Only one thread at a time may append to a log. */
int logfile_append(const struct chaos_host *host, const char *name, const void *bytes, size_t size);
/* The line about lost output that the log has yet to get. Returns its length, or 0 for none. */
size_t logfile_loss_note(const struct chaos_host *host, const char *name, bool previous,
			 char note[LOGFILE_NOTE_SIZE]);

/*
 * Any log with a new guest's name becomes the previous one, once. That would be an eighth of a
 * create, so it waits until the console's lock is first taken.
 */
void logfile_begin(const struct chaos_host *host, const struct record *record);
/* Whether that has yet to happen. It needs no lock. */
bool logfile_is_due(const struct record *record);
/* Any log with the new name becomes the previous one too. */
void logfile_rename(const struct chaos_host *host, const char *from, const char *to);
/* If an ended guest's log has that name, end it with a line that says so. */
void logfile_note_refusal(const struct chaos_host *host, const char *name, const char *cause);
/* With the previous one. */
void logfile_remove(const struct chaos_host *host, const char *name);

/* Of the logs whose name no guest has, remove all but the latest `keep`. Counts the others. */
size_t logfile_prune(const struct chaos_host *host, size_t keep);

#endif
