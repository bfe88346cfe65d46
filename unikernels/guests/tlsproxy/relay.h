/* SPDX-License-Identifier: BSD-2-Clause */
/* One client's TLS connection, and its plain connection to the backend. */
#ifndef TLSPROXY_RELAY_H
#define TLSPROXY_RELAY_H

#include <mbedtls/ssl.h>

#include "guests/tlsproxy/link.h"
#include "guests/tlsproxy/settings.h"

/* What each link may have unacknowledged however scarce memory is. */
#define RELAY_LEAST_BUDGET (4UL * TCP_MSS)

struct relay {
	struct relay *next; /* the owner's */
	const struct settings *settings;
	enum {
		RELAY_HANDSHAKE,
		RELAY_CONNECTING,
		RELAY_OPEN
	} stage;
	uint64_t started, deadline;
	uint64_t next_run; /* at the latest */
	bool request_ended, answer_ended;
	mbedtls_ssl_context tls;
	struct link client, backend;
};

/* About what a relay takes of the heap, with its records, its keys and its least budgets. */
#define RELAY_COST                                                                         \
	(sizeof(struct relay) + MBEDTLS_SSL_IN_CONTENT_LEN + MBEDTLS_SSL_OUT_CONTENT_LEN + \
	 2 * RELAY_LEAST_BUDGET + 12 * 1024UL)

/* Only from the accept callback. NULL if there is no memory. */
struct relay *relay_new(struct tcp_pcb *client, const mbedtls_ssl_config *config,
			const struct settings *settings);

/* Do what can be done now, with that budget for each link. False when the relay is over. */
bool relay_run(struct relay *relay, size_t budget, uint64_t now);

/* This resets any connection that has not ended in good order. */
void relay_free(struct relay *relay);

#endif /* TLSPROXY_RELAY_H */
