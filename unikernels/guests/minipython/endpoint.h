/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * TCP and UDP sockets on lwIP, apart from Python. Nothing here waits. A failure is a negative
 * errno value, and -EAGAIN means that the call can work after the next event.
 */
#ifndef MINIPYTHON_ENDPOINT_H
#define MINIPYTHON_ENDPOINT_H

#include <lwip/ip_addr.h>

#include "core/base.h"

struct endpoint;

struct peer {
	ip_addr_t address;
	uint16_t port;
};

enum {
	ENDPOINT_READABLE = 1,
	ENDPOINT_WRITABLE = 2,
	ENDPOINT_FAILED = 4,
};

/* NULL if there is no memory. */
struct endpoint *endpoint_new(bool is_stream);
/* What it has been given is still sent. */
void endpoint_close(struct endpoint *endpoint);
/* Before the guest ends: end every connection, and give what they have sent a bounded time to
 * arrive. */
void endpoints_finish(void);
/* In a new child, once lwIP has let its connections go: drop what came for the parent. */
void endpoints_disown(void);

int endpoint_bind(struct endpoint *endpoint, const struct peer *local);
int endpoint_listen(struct endpoint *endpoint);
int endpoint_accept(struct endpoint *listener, struct endpoint **accepted);
/* The second tells how the first has turned out. */
int endpoint_connect(struct endpoint *endpoint, const struct peer *remote);
int endpoint_connected(const struct endpoint *endpoint);

/* These return a number of bytes. `to` may be NULL. */
int endpoint_send(struct endpoint *endpoint, const void *bytes, size_t size, const struct peer *to);
int endpoint_receive(struct endpoint *endpoint, void *buffer, size_t size, struct peer *from);
int endpoint_end_output(struct endpoint *endpoint);

void endpoint_set_no_delay(struct endpoint *endpoint, bool on);
unsigned int endpoint_poll(const struct endpoint *endpoint);
struct peer endpoint_local(const struct endpoint *endpoint);
/* Its port is 0 if there is none. */
struct peer endpoint_remote(const struct endpoint *endpoint);

#endif /* MINIPYTHON_ENDPOINT_H */
