/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A guest's log is two files: NAME.log, and before it NAME.old. When the first
 * is full it replaces the second, so a log keeps between one and two times
 * LOGFILE_PART_MAX of the latest output.
 */
#ifndef CONSOLE_LOGFILE_H
#define CONSOLE_LOGFILE_H

#include <stddef.h>

#define LOGFILE_PART_MAX (512 * 1024)
#define LOGFILE_CURRENT ".log"
#define LOGFILE_OLD ".old"

/* `logs` is the folder. These return -1 and set errno on failure. */
int logfile_open(int logs, const char *name, const char *part, int flags);
/* Only one thread at a time may append to a log. */
int logfile_append(int logs, const char *name, const void *bytes, size_t size);
void logfile_remove(int logs, const char *name);
/* In place of any log that has the new name. */
void logfile_rename(int logs, const char *from, const char *to);

/* Of the logs whose name no guest has, remove all but the latest `keep`. Counts the others. */
size_t logfile_prune(int logs, int run, size_t keep);

#endif
