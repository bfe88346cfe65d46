/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * TLS 1.3 between hosts that share a key. Each end proves that it has the key, and a
 * fresh Diffie-Hellman exchange keeps old traffic secret if the key later leaks.
 */
#ifndef CHAOSD_TLS_H
#define CHAOSD_TLS_H

#include <openssl/ssl.h>

#include "../conf.h"

/* The conf must last until each of its sessions has shaken hands. */
SSL_CTX *tls_context(const struct conf *conf, struct chaos_error *error);

/* It takes over the socket, which must not block, even if it fails. Free with SSL_free(). */
SSL *tls_open(SSL_CTX *context, int socket, bool is_server, struct chaos_error *error);
/* Returns 0 once the other end has proved itself, or the events to poll for, or -1. */
int tls_shake_hands(SSL *tls, struct chaos_error *error);
/* After a call on `tls` that returned `result`: the events to poll for, or 0 if it is over. */
short tls_awaits(const SSL *tls, int result);

/* Returns a session that has shaken hands, unless `stop` becomes readable first. */
SSL *tls_dial(SSL_CTX *context, const struct endpoint *peer, int stop, struct chaos_error *error);

/*
 * Carry bytes both ways between a session and a stream socket, until either ends or
 * shortly after `stop` is readable. Then free the one and close the other.
 */
void tls_pump(SSL *tls, int plain, int stop);

/* listener.c: the TCP port that peers and strangers reach. */

/* Takes over a session that has shaken hands. It must not wait. */
typedef void listener_admit(void *context, SSL *tls, const char *address);

/* It serves until `stop` is readable. */
struct listener *listener_start(const struct conf *conf, SSL_CTX *tls, int stop,
				listener_admit *admit, void *context, struct chaos_error *error);
/* Call this once `stop` is readable. It takes NULL. */
void listener_join(struct listener *listener);

#endif
