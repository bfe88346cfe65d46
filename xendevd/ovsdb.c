// SPDX-License-Identifier: BSD-2-Clause
#include "ovsdb.h"

#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/error.h"

#define DEFAULT_RUN_FOLDER "/run/openvswitch"
/* A list of 32,000 ports takes less than half. */
#define REPLY_MAX (16 * MIB)

DEFINE_CLEANUP(put_json, struct json_object, json_object_put)
DEFINE_CLEANUP(free_parser, struct json_tokener, json_tokener_free)

int ovsdb_open(struct ovsdb *db, int timeout_ms, struct chaos_error *error)
{
	const struct timeval limit = { timeout_ms / 1000, timeout_ms % 1000 * 1000 };
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	const char *folder = getenv("OVS_RUNDIR");

	*db = (struct ovsdb){ .fd = -1,
			      .deadline_ms = monotonic_ms() + timeout_ms,
			      .values = json_object_new_object() };
	if (!db->values)
		return error_no_memory(error);
	if (snprintf(address.sun_path, sizeof(address.sun_path), "%s/db.sock",
		     folder && *folder ? folder : DEFAULT_RUN_FOLDER) >=
	    (int)sizeof(address.sun_path))
		return error_set(error, CHAOS_ERROR_INVALID, "OVS_RUNDIR is too long for a socket");
	db->fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	/* This bounds the connect as well. */
	if (db->fd >= 0 && !setsockopt(db->fd, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof(limit)) &&
	    !connect(db->fd, (struct sockaddr *)&address, sizeof(address)))
		return 0;
	if (errno == ENOENT || errno == ECONNREFUSED)
		return error_set(error, CHAOS_ERROR_UNAVAILABLE,
				 "Open vSwitch is not running (nothing listens on %s)",
				 address.sun_path);
	return error_errno(error, "cannot reach Open vSwitch at %s", address.sun_path);
}

void ovsdb_close(struct ovsdb *db)
{
	close_fd(&db->fd);
	json_object_put(db->values);
	json_object_put(db->reply);
}

void ovsdb_bind(struct ovsdb *db, const char *name, struct json_object *value)
{
	if (json_object_object_add(db->values, name, value))
		json_object_put(value);
}

void ovsdb_bind_text(struct ovsdb *db, const char *name, const char *text)
{
	ovsdb_bind(db, name, json_object_new_string(text));
}

/* json-c asserts that it is given an array. */
static size_t length_of(struct json_object *array)
{
	return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

static struct json_object *item(struct json_object *array, size_t index)
{
	return index < length_of(array) ? json_object_array_get_idx(array, index) : NULL;
}

struct json_object *ovsdb_bind_set(struct ovsdb *db, const char *name)
{
	ovsdb_bind(db, name, json_tokener_parse("['set', []]"));
	return item(json_object_object_get(db->values, name), 1);
}

const char *ovsdb_text(struct json_object *cell)
{
	return json_object_is_type(cell, json_type_string) ? json_object_get_string(cell) : NULL;
}

const char *ovsdb_map_text(struct json_object *cell, const char *key)
{
	struct json_object *pairs = item(cell, 1);

	for (size_t i = 0; i < length_of(pairs); i++) {
		const char *name = ovsdb_text(item(item(pairs, i), 0));

		if (name && !strcmp(name, key))
			return ovsdb_text(item(item(pairs, i), 1));
	}
	return NULL;
}

static struct json_object *results_of(const struct ovsdb *db)
{
	return json_object_object_get(db->reply, "result");
}

static struct json_object *rows_of(const struct ovsdb *db, size_t operation)
{
	return json_object_object_get(item(results_of(db), operation), "rows");
}

size_t ovsdb_rows(const struct ovsdb *db, size_t operation)
{
	return length_of(rows_of(db, operation));
}

struct json_object *ovsdb_cell(const struct ovsdb *db, size_t operation, size_t row,
			       const char *column)
{
	return json_object_object_get(item(rows_of(db, operation), row), column);
}

/* Returns a new reference to what `node` becomes. Values are never parsed, nor looked into. */
static struct json_object *fill(const struct ovsdb *db, struct json_object *node)
{
	const char *text = ovsdb_text(node);
	struct json_object *filled;

	if (text && *text == '$')
		return json_object_get(json_object_object_get(db->values, text + 1));
	for (size_t i = 0; i < length_of(node); i++) {
		filled = fill(db, item(node, i));
		if (!filled || json_object_array_put_idx(node, i, filled))
			return NULL;
	}
	if (json_object_is_type(node, json_type_object)) {
		json_object_object_foreach(node, key, value)
		{
			filled = fill(db, value);
			if (!filled || json_object_object_add(node, key, filled))
				return NULL;
		}
	}
	return json_object_get(node);
}

static int lost(struct chaos_error *error)
{
	if (errno == EAGAIN)
		return error_set(error, CHAOS_ERROR_UNAVAILABLE,
				 "Open vSwitch's ovsdb-server does not answer");
	return error_errno(error, "lost Open vSwitch's ovsdb-server");
}

static int send_request(struct ovsdb *db, const char *operations, struct chaos_error *error)
{
	cleanup(put_json) struct json_object *template = json_tokener_parse(operations);
	cleanup(put_json) struct json_object *filled = fill(db, template);
	const char *list =
		filled ? json_object_to_json_string_ext(filled, JSON_C_TO_STRING_PLAIN) : NULL;

	if (!list)
		return error_no_memory(error);
	/* The database's name goes in front of the list's items. */
	if (dprintf(db->fd, "{\"id\":1,\"method\":\"transact\",\"params\":[\"Open_vSwitch\",%s}",
		    list + 1) < 0)
		return lost(error);
	return 0;
}

static ssize_t read_some(const struct ovsdb *db, char *buffer, size_t size)
{
	struct pollfd source = { .fd = db->fd, .events = POLLIN };
	int64_t left = db->deadline_ms - monotonic_ms();
	int ready = TEMP_FAILURE_RETRY(poll(&source, 1, left > 0 ? left : 0));
	ssize_t count = ready > 0 ? read(db->fd, buffer, size) : -1;

	if (!ready)
		errno = EAGAIN;
	if (!count)
		errno = ECONNRESET;
	return count > 0 ? count : -1;
}

/* On a Unix socket the server sends nothing unasked, not even an echo request. */
static int receive_reply(struct ovsdb *db, struct json_tokener *parser, struct chaos_error *error)
{
	char buffer[16384];

	for (size_t total = 0; total < REPLY_MAX;) {
		ssize_t count = read_some(db, buffer, sizeof(buffer));

		if (count < 0)
			return lost(error);
		total += count;
		db->reply = json_tokener_parse_ex(parser, buffer, count);
		if (json_tokener_get_error(parser) != json_tokener_continue)
			break;
	}
	if (json_object_object_get(db->reply, "error") || length_of(results_of(db)))
		return 0;
	return error_set(error, CHAOS_ERROR_SYSTEM,
			 "Open vSwitch's ovsdb-server sent a bad or overlong reply");
}

/* `outcome` is a reply, or one operation's result. */
static int check(struct json_object *outcome, struct chaos_error *error)
{
	struct json_object *failure = json_object_object_get(outcome, "error");
	const char *details = ovsdb_text(json_object_object_get(outcome, "details"));
	const char *what = json_object_get_string(failure);

	if (!what)
		return 0;
	return error_set(error,
			 strcmp(what, "timed out") ? CHAOS_ERROR_SYSTEM : CHAOS_ERROR_TIMEOUT,
			 "Open vSwitch refused: %.200s", details ? details : what);
}

int ovsdb_transact(struct ovsdb *db, const char *operations, struct chaos_error *error)
{
	cleanup(free_parser) struct json_tokener *parser = json_tokener_new();

	json_object_put(db->reply);
	db->reply = NULL;
	if (!parser)
		return error_no_memory(error);
	if (send_request(db, operations, error) || receive_reply(db, parser, error))
		return -1;
	for (size_t i = 0; i < length_of(results_of(db)); i++)
		if (check(item(results_of(db), i), error))
			return -1;
	return check(db->reply, error);
}
