/* SPDX-License-Identifier: BSD-2-Clause */
/* The first steps of a create and of a restore, which a dry run takes too. */
#ifndef API_CREATE_H
#define API_CREATE_H

#include "guest/start.h"

/* These give the start its source, its files and a config, which the caller frees in any case. */
int create_open(struct start *start, const struct chaos_config *config, struct chaos_error *error);
int restore_open(struct start *start, const char *path, const char *const *overrides,
		 struct chaos_error *error);
/* Fill in a new handle, after a start that has succeeded. */
void create_describe(struct chaos_guest *guest, const struct start *start);

#endif
