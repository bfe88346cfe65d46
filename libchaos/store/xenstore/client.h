/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The client of xenstored. libxenstore is no use here, as it waits for a reply without a limit,
 * never connects again, and starts a thread for watches.
 *
 * A link connects when it is used, and again if xenstored has gone. Once xenstored has been silent
 * for the limit, requests fail at once with ERRNO_XENSTORED_SILENT until it has answered.
 */
#ifndef STORE_XENSTORE_CLIENT_H
#define STORE_XENSTORE_CLIENT_H

#include <errno.h> /* before xs_wire.h, which has its table of errors only then */
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <xen/io/xs_wire.h>

#define XENSTORED_FOLDER "/run/xenstored"

/* For work on a XenStore guest, and for what can go on without an answer. */
#define XENSTORE_LIMIT_MS 20000
#define XENSTORE_SHORT_LIMIT_MS 2000

struct xenstore_link {
	int fd; /* or -1 */
	int limit_ms;
	void (*on_event)(void *context, const char *token); /* for a watch, or NULL */
	void *context;
	/* The rest start as 0. */
	pthread_mutex_t lock;
	uint32_t closings; /* watches and transactions do not outlast one */
	unsigned int owed; /* replies */
	int64_t silent_since_ms;
	size_t used;
	char input[sizeof(struct xsd_sockmsg) + XENSTORE_PAYLOAD_MAX];
};

#define XENSTORE_LINK(limit) ((struct xenstore_link){ .fd = -1, .limit_ms = (limit) })

struct xenstore_reply {
	struct xsd_sockmsg header;
	char text[XENSTORE_PAYLOAD_MAX + 1]; /* with a NUL after it */
};

struct xenstore_path {
	char text[160];
};

__attribute__((format(printf, 1, 2))) struct xenstore_path xenstore_path(const char *format, ...);

/* Any thread may call these. They set errno, which is ECONNREFUSED if xenstored is not running. */

/* Connect, unless it is connected to a xenstored that still runs. */
int xenstore_connect(struct xenstore_link *link);
/* A request that does no harm twice, as a link that fails gets another try. NULL ends the list. */
int xenstore_call(struct xenstore_link *link, enum xsd_sockmsg_type type,
		  const char *const *arguments);
/* Copy a value. False with ENOENT if it is missing, and E2BIG if it does not fit. */
bool xenstore_read(struct xenstore_link *link, const char *path, char *value, size_t size);
/* For a value of a few bytes. */
bool xenstore_has_value(struct xenstore_link *link, struct xenstore_path path, const char *wanted);
/* The names in a folder, which the caller frees as one, or NULL. */
char **xenstore_list(struct xenstore_link *link, const char *path, unsigned int *count);

/* These need the link's lock, if threads share it. */

int xenstore_link_open(struct xenstore_link *link);
/* Send `count` whole requests, and then receive the reply to each. */
int xenstore_link_send(struct xenstore_link *link, const void *requests, size_t size,
		       unsigned int count);
int xenstore_link_receive(struct xenstore_link *link, struct xenstore_reply *reply);
/* Take some of the events that have come, without waiting. If xenstored has gone, it closes. */
void xenstore_link_take_events(struct xenstore_link *link);
void xenstore_link_close(struct xenstore_link *link);
/* The errno of a refusal, or 0. */
int xenstore_reply_errno(const struct xenstore_reply *reply);

/*
 * Return a socket that says only that one of these paths has changed. It also does so at first, so
 * a change before the watches took hold is not missed.
 */
int xenstore_watch(const struct xenstore_path *paths, size_t count);
/* Wait for that, and take what has come. */
void xenstore_await(int watch, int timeout_ms);

#endif
