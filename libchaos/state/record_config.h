/* SPDX-License-Identifier: BSD-2-Clause */
/* The config in a guest's record, and messages for a record's failures. */
#ifndef STATE_RECORD_CONFIG_H
#define STATE_RECORD_CONFIG_H

#include "state/record.h"

/* Free it with config_free(). */
struct chaos_config *record_config(const struct record *record, struct chaos_error *error);
/* The same for a restart: its update, if it has one. The record must be locked. */
struct chaos_config *record_next_config(const struct record *record, struct chaos_error *error);
/* Write the facts too. */
int record_set_config(struct record *record, const struct chaos_config *config,
		      struct chaos_error *error);
/* After a failed write, with errno. Returns -1. */
int record_failed(struct chaos_error *error);
/* The same after record_open(), and after a call of state/lease.h. */
int record_open_failed(struct chaos_error *error);
int record_lease_failed(struct chaos_error *error);
/* After any failure under a lease: if that was revoked, make the error say just so. Returns -1. */
int record_explain(const struct record *record, struct chaos_error *error);

#endif
