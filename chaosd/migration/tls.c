// SPDX-License-Identifier: BSD-2-Clause
#include "tls.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#define AES "TLS_AES_128_GCM_SHA256"
#define CHACHA "TLS_CHACHA20_POLY1305_SHA256"
#define READ_AHEAD_SIZE ((size_t)64 * 1024)

static const unsigned char identity[] = "chaos-migration";

static const struct conf *conf_of(const SSL_CTX *context)
{
	return SSL_CTX_get_ex_data(context, 0);
}

/* The key is bound to its suite's hash, which both suites share. */
static int make_session(SSL *tls, SSL_SESSION **session)
{
	const SSL_CIPHER *suite = SSL_CIPHER_find(tls, (const unsigned char[]){ 0x13, 0x01 });
	const uint8_t *key = conf_of(SSL_get_SSL_CTX(tls))->key;

	*session = SSL_SESSION_new();
	if (*session && suite && SSL_SESSION_set1_master_key(*session, key, CONF_KEY_SIZE) &&
	    SSL_SESSION_set_cipher(*session, suite) &&
	    SSL_SESSION_set_protocol_version(*session, TLS1_3_VERSION))
		return 1;
	SSL_SESSION_free(*session);
	*session = NULL;
	return 0;
}

static int offer_key(SSL *tls, const EVP_MD *hash, const unsigned char **name, size_t *size,
		     SSL_SESSION **session)
{
	(void)hash;
	*name = identity;
	*size = sizeof(identity) - 1;
	return make_session(tls, session);
}

/* With no session and no certificate, the handshake fails. */
static int find_key(SSL *tls, const unsigned char *name, size_t size, SSL_SESSION **session)
{
	*session = NULL;
	if (size != sizeof(identity) - 1 || memcmp(name, identity, size) != 0)
		return 1;
	return make_session(tls, session);
}

static const char *last_reason(void)
{
	const char *reason = ERR_reason_error_string(ERR_peek_error());

	return reason ? reason : "the connection was closed";
}

SSL_CTX *tls_context(const struct conf *conf, struct chaos_error *error)
{
	const char *suites = __builtin_cpu_supports("aes") ? AES ":" CHACHA : CHACHA ":" AES;
	SSL_CTX *context = SSL_CTX_new(TLS_method());

	if (!context || !SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION) ||
	    !SSL_CTX_set_ciphersuites(context, suites) || !SSL_CTX_set_num_tickets(context, 0) ||
	    !SSL_CTX_set_ex_data(context, 0, (void *)conf)) {
		error_set(error, CHAOS_ERROR_SYSTEM, "cannot set up TLS: %s", last_reason());
		SSL_CTX_free(context);
		return NULL;
	}
	SSL_CTX_clear_options(context, SSL_OP_ALLOW_NO_DHE_KEX);
	SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
	SSL_CTX_set_mode(context, SSL_MODE_ENABLE_PARTIAL_WRITE);
	SSL_CTX_set_read_ahead(context, 1);
	SSL_CTX_set_default_read_buffer_len(context, READ_AHEAD_SIZE);
	SSL_CTX_set_psk_use_session_callback(context, offer_key);
	SSL_CTX_set_psk_find_session_callback(context, find_key);
	return context;
}

/* Have the kernel end a connection that has gone dead, whether or not it has data to send. */
static void tune(int socket, uint32_t timeout_s)
{
	const int yes = 1, timeout_ms = timeout_s * 1000;

	setsockopt(socket, SOL_SOCKET, SO_KEEPALIVE, &yes, sizeof(yes));
	setsockopt(socket, IPPROTO_TCP, TCP_KEEPIDLE, &yes, sizeof(yes));
	setsockopt(socket, IPPROTO_TCP, TCP_KEEPINTVL, &yes, sizeof(yes));
	setsockopt(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, &timeout_ms, sizeof(timeout_ms));
	setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof(yes));
}

SSL *tls_open(SSL_CTX *context, int socket, bool is_server, struct chaos_error *error)
{
	SSL *tls = SSL_new(context);
	BIO *link = tls ? BIO_new_socket(socket, BIO_CLOSE) : NULL;

	if (!link) {
		SSL_free(tls);
		close(socket);
		error_no_memory(error);
		return NULL;
	}
	tune(socket, conf_of(context)->timeout_s);
	SSL_set_bio(tls, link, link);
	/* No certificate is trusted, so none can stand in for the key. */
	SSL_set_verify(tls, is_server ? SSL_VERIFY_NONE : SSL_VERIFY_PEER, NULL);
	if (is_server)
		SSL_set_accept_state(tls);
	else
		SSL_set_connect_state(tls);
	return tls;
}

short tls_awaits(const SSL *tls, int result)
{
	switch (SSL_get_error(tls, result)) {
	case SSL_ERROR_WANT_READ:
		return POLLIN;
	case SSL_ERROR_WANT_WRITE:
		return POLLOUT;
	default:
		return 0;
	}
}

int tls_shake_hands(SSL *tls, struct chaos_error *error)
{
	int result;

	ERR_clear_error();
	result = SSL_do_handshake(tls);
	if (result == 1 && SSL_session_reused(tls))
		return 0;
	if (tls_awaits(tls, result))
		return tls_awaits(tls, result);
	switch (ERR_GET_REASON(ERR_peek_error())) {
	case SSL_R_BINDER_DOES_NOT_VERIFY:
	case SSL_R_TLSV1_ALERT_DECRYPT_ERROR:
	case SSL_R_SSLV3_ALERT_ILLEGAL_PARAMETER:
		return error_set(error, CHAOS_ERROR_UNAVAILABLE, "it has another migration_key");
	default:
		return error_set(error, CHAOS_ERROR_UNAVAILABLE,
				 "it did not prove that it has the migration_key (TLS: %s)",
				 last_reason());
	}
}

static int await(int socket, short events, int stop, int64_t deadline_ms)
{
	struct pollfd sources[] = { { socket, events, 0 }, { stop, POLLIN, 0 } };
	int64_t left = deadline_ms - monotonic_ms();

	if (TEMP_FAILURE_RETRY(poll(sources, COUNT_OF(sources), left > 0 ? left : 0)) < 0)
		return -1;
	errno = sources[1].revents ? ECANCELED : ETIMEDOUT;
	return left > 0 && sources[0].revents && !sources[1].revents ? 0 : -1;
}

static int connect_to(const struct addrinfo *address, int stop, int timeout_ms)
{
	int fd = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), fault;
	socklen_t size = sizeof(fault);

	if (fd < 0 ||
	    (connect(fd, address->ai_addr, address->ai_addrlen) && errno != EINPROGRESS) ||
	    await(fd, POLLOUT, stop, monotonic_ms() + timeout_ms) ||
	    getsockopt(fd, SOL_SOCKET, SO_ERROR, &fault, &size))
		fault = errno;
	if (fault)
		close_fd(&fd);
	errno = fault;
	return fd;
}

static int reach(const struct endpoint *peer, int stop, int timeout_ms, struct chaos_error *error)
{
	const struct addrinfo wanted = { .ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV };
	struct addrinfo *addresses;
	int fault = getaddrinfo(peer->host, peer->port, &wanted, &addresses), fd = -1;

	if (fault)
		return error_set(error, CHAOS_ERROR_NOT_FOUND, "%s", gai_strerror(fault));
	for (const struct addrinfo *at = addresses; at && fd < 0; at = at->ai_next)
		fd = connect_to(at, stop, timeout_ms);
	if (fd < 0 && errno == ECONNREFUSED)
		error_set(
			error, CHAOS_ERROR_UNAVAILABLE,
			"nothing listens on its port %s (set migration_listen in its chaosd.conf)",
			peer->port);
	else if (fd < 0)
		error_errno(error, "port %s", peer->port);
	freeaddrinfo(addresses);
	return fd;
}

SSL *tls_dial(SSL_CTX *context, const struct endpoint *peer, int stop, struct chaos_error *error)
{
	int timeout_ms = conf_of(context)->timeout_s * 1000;
	int socket = reach(peer, stop, timeout_ms, error), events = -1;
	SSL *tls = socket < 0 ? NULL : tls_open(context, socket, false, error);
	int64_t deadline_ms = monotonic_ms() + timeout_ms;

	while (tls && (events = tls_shake_hands(tls, error)) > 0) {
		if (await(socket, events, stop, deadline_ms)) {
			error_errno(error, "no TLS handshake");
			break;
		}
	}
	if (!events)
		return tls;
	SSL_free(tls);
	return NULL;
}
