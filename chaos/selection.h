/* SPDX-License-Identifier: BSD-2-Clause */
/* The guests that a verb's arguments name. */
#ifndef CHAOS_SELECTION_H
#define CHAOS_SELECTION_H

#include <json-c/json.h>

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

/* Print a guest's rows or, if there is an array, append them to it. Returns 0 or -1. */
typedef int add_rows(const struct command *command, const struct chaos_guest *guest,
		     struct json_object *array, struct chaos_error *error);
/* Print a table about the guests, or JSON with --json or without a heading. Returns the status. */
int tabulate(const struct command *command, const char *heading, add_rows *add);

#endif
