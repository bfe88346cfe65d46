/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A socket to xenstored, for one thread at a time. libxenstore is no use here, as it waits for a
 * reply without a limit and never connects again.
 *
 * A link connects when it is used, and again if xenstored has gone. Once xenstored has been silent
 * for the limit, requests fail at once with ERRNO_XENSTORED_SILENT until it has answered.
 */
#ifndef STORE_XENSTORE_LINK_H
#define STORE_XENSTORE_LINK_H

#include <errno.h>
#include <stddef.h>
#include <stdint.h>
#include <xen/io/xs_wire.h>

/* For work on a XenStore guest, and for what can go on without an answer. */
#define XENSTORE_LIMIT_MS 20000
#define XENSTORE_SHORT_LIMIT_MS 2000

struct xenstore_link {
	int fd; /* or -1 */
	int limit_ms;
	void (*on_event)(void *context, const char *token); /* for a watch, or NULL */
	void *context;
	/* The rest start as 0. */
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

/* These return -1 and set errno, which is ECONNREFUSED if xenstored is not running. */

/* A connection that is no link. */
int xenstore_socket(void);

/* Connect, unless it is connected to a xenstored that still runs. */
int xenstore_link_open(struct xenstore_link *link);
/* Send `count` whole requests, and then receive the reply to each. */
int xenstore_link_send(struct xenstore_link *link, const void *requests, size_t size,
		       unsigned int count);
int xenstore_link_receive(struct xenstore_link *link, struct xenstore_reply *reply);
/* One request, whose arguments are NULL-terminated. It also fails if xenstored refuses. */
int xenstore_link_call(struct xenstore_link *link, enum xsd_sockmsg_type type,
		       const char *const *arguments, struct xenstore_reply *reply);
/* Take some of the events that have come, without waiting. If xenstored has gone, it closes. */
void xenstore_link_take_events(struct xenstore_link *link);
void xenstore_link_close(struct xenstore_link *link);

/* The errno of a refusal, or 0. */
int xenstore_reply_errno(const struct xenstore_reply *reply);

#endif
