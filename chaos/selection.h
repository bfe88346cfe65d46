/* SPDX-License-Identifier: BSD-2-Clause */
/* The guests that a verb's arguments name. */
#ifndef CHAOS_SELECTION_H
#define CHAOS_SELECTION_H

#include "command.h"

struct selection {
	struct chaos_host *host;
	struct chaos_guest **guests; /* ends with NULL */
	bool is_listing;
	int status; /* a failure if any guest was not found; each has been reported */
};

/* With no arguments, every domain. Returns false if there is nothing to go on with. */
bool selection_open(struct selection *selection, const struct command *command);
/* Returns the status. */
int selection_close(struct selection *selection);

#endif
