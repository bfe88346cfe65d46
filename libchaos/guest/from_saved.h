/* SPDX-License-Identifier: BSD-2-Clause */
/* A saved guest. What a restore from a file shares with a migration. */
#ifndef GUEST_FROM_SAVED_H
#define GUEST_FROM_SAVED_H

#include "guest/start.h"

/* Take the stream's last record as SAVE_GUEST. Free the config. `overrides` may be NULL. */
struct chaos_config *saved_config(const struct stream *stream, struct save_guest *guest,
				  const char *const *overrides, struct chaos_error *error);
/* The same for the first record of a file. */
struct chaos_config *saved_file_config(int fd, const char *const *overrides,
				       struct chaos_error *error);

/* Choose the store, and the kind of shell. */
int saved_check(struct start *start, const struct save_guest *guest, struct chaos_error *error);
/*
 * Read its memory, up to and with SAVE_END, and then call `finish`. Meanwhile the record is leased,
 * not locked.
 */
int saved_load(struct start *start, const struct save_guest *guest, struct stream *stream,
	       int (*finish)(struct start *start, struct chaos_error *error),
	       struct chaos_error *error);

#endif
