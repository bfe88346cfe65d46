/* SPDX-License-Identifier: BSD-2-Clause */
/* Joining the user's terminal to a guest's console. */
#ifndef CHAOS_CONSOLE_H
#define CHAOS_CONSOLE_H

#include "command.h"

#define RAW_CONSOLE_OPTION OPTION(NULL, "--raw", NULL, "Pass all that the guest sends the terminal")

/* Show all of a new guest's output, until it ends or the user detaches. Returns the status. */
int console_from_start(const struct command *command, struct chaos_host *host,
		       const struct chaos_guest *guest);

#endif
