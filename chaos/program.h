/* SPDX-License-Identifier: BSD-2-Clause */
/* Running another program for what it prints. */
#ifndef CHAOS_PROGRAM_H
#define CHAOS_PROGRAM_H

#define PROGRAM_MISSING 127

/*
 * Run a program from PATH or from the system's folders. `*output` gets all that it prints, with
 * log lines as the journal would get them: "<PRIORITY>MESSAGE". The caller frees that. Returns
 * its exit status, PROGRAM_MISSING, or -1 if it could not start, was killed or took minutes.
 */
int program_run(const char *const *words, char **output);

#endif
