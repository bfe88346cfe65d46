/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Changing XenStore. Waiting for each reply before the next request takes task switches,
 * which cost more than xenstored's own work. A writer sends many requests at once.
 */
#ifndef STORE_XENSTORE_WRITER_H
#define STORE_XENSTORE_WRITER_H

#include <stddef.h>
#include <stdint.h>

#include "store/xenstore/client.h"

#define XENSTORE_BATCH_SIZE 4096

/*
 * Changes below one folder. They are made in order, by xenstore_finish() at the latest, and
 * only that needs a check. Outside a transaction, those after a failed one may still be made.
 */
struct xenstore_writer {
	struct xenstore_link *link;
	struct xenstore_path folder;
	/* The rest start as 0. */
	uint32_t transaction;
	uint32_t closings; /* of the link that has the transaction */
	int failure; /* an errno */
	unsigned int count;
	size_t used;
	char requests[XENSTORE_BATCH_SIZE];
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
/* Remove the writer's folder, if it is there. */
void xenstore_clear(struct xenstore_writer *writer);
/* Fail with ENOENT unless the writer's folder is there. */
void xenstore_require(struct xenstore_writer *writer);
/* Ask at once whether a key is there and, unless `value` is NULL, has that value. */
bool xenstore_holds(struct xenstore_writer *writer, const char *key, const char *value);
/* Returns 0, or -1 with errno. */
int xenstore_finish(struct xenstore_writer *writer);

/* Run `change` in a transaction, again and again until that goes through. */
int xenstore_transact(struct xenstore_link *link,
		      void (*change)(struct xenstore_writer *writer, const void *context),
		      const void *context);

#endif
