/* SPDX-License-Identifier: BSD-2-Clause */
/* Transactions on Open vSwitch's database (RFC 7047), over its Unix socket. */
#ifndef XENDEVD_OVSDB_H
#define XENDEVD_OVSDB_H

#include <json-c/json.h>
#include <stdint.h>

#include "chaos.h"

/* One connection, with one time limit for all that it does. */
struct ovsdb {
	int fd;
	int64_t deadline_ms;
	struct json_object *values; /* what a transaction's "$NAME" strings stand for */
	struct json_object *reply; /* to the last transaction */
};

/* Call ovsdb_close() even if this fails. */
int ovsdb_open(struct ovsdb *db, int timeout_ms, struct chaos_error *error);
void ovsdb_close(struct ovsdb *db);

/* These take the value over. One that is NULL makes a transaction that uses it fail. */
void ovsdb_bind(struct ovsdb *db, const char *name, struct json_object *value);
void ovsdb_bind_text(struct ovsdb *db, const char *name, const char *text);
/* An empty set, to fill with json_object_array_add(). NULL without memory. */
struct json_object *ovsdb_bind_set(struct ovsdb *db, const char *name);

/*
 * `operations` is a JSON array, which may quote with '. A "wait" that times out
 * gives CHAOS_ERROR_TIMEOUT.
 */
int ovsdb_transact(struct ovsdb *db, const char *operations, struct chaos_error *error);

/* What the last transaction selected. Each gives 0 or NULL for what is not there. */
size_t ovsdb_rows(const struct ovsdb *db, size_t operation);
struct json_object *ovsdb_cell(const struct ovsdb *db, size_t operation, size_t row,
			       const char *column);
const char *ovsdb_text(struct json_object *cell);
const char *ovsdb_map_text(struct json_object *cell, const char *key);

#endif
