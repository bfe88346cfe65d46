/* SPDX-License-Identifier: BSD-2-Clause */
/* Talking to xenstored. */
#ifndef XENSTORE_CONNECTION_H
#define XENSTORE_CONNECTION_H

#include <xenstore.h>

#include "host.h"

#define XENSTORE_PATH_SIZE 160

/* The host's connection, made when it is first wanted. NULL if xenstored is not running. */
struct xs_handle *xenstore_of(struct chaos_host *host, struct chaos_error *error);
/* One of the caller's own. Close it with xs_close(). NULL with errno. */
struct xs_handle *xenstore_connect(void);

struct xenstore_path {
	char text[XENSTORE_PATH_SIZE];
};

__attribute__((format(printf, 1, 2))) struct xenstore_path xenstore_path(const char *format, ...);

/* Copy a value, and return false if it is missing or does not fit. */
bool xenstore_read(struct xs_handle *xs, const char *path, char *value, size_t size);

/* Changes below one folder. After a failure the rest do nothing, so only the end needs a check. */
struct xenstore_writer {
	struct xs_handle *xs; /* NULL counts as a failure */
	xs_transaction_t transaction;
	struct xenstore_path folder;
	int failure; /* an errno */
};

__attribute__((format(printf, 3, 4))) void xenstore_put(struct xenstore_writer *writer,
							const char *key, const char *format, ...);

enum xenstore_access {
	XENSTORE_GUEST_READS,
	XENSTORE_GUEST_WRITES,
};

/* Make a folder, or with "" the writer's own. What is put in it later has the same access. */
void xenstore_make(struct xenstore_writer *writer, const char *key, uint32_t domid,
		   enum xenstore_access access);
/* Returns 0, or -1 with errno. */
int xenstore_result(const struct xenstore_writer *writer);

/* Run `change` in a transaction, again and again until that goes through. */
int xenstore_transact(struct xs_handle *xs,
		      void (*change)(struct xenstore_writer *writer, const void *context),
		      const void *context);

#endif
