// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: a session with an end that lacks the key, bytes lost in the tunnel, or
 * callers that keep a peer out by saying nothing. Both ends are here, on the loopback.
 */
#include <arpa/inet.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "../../chaosd/migration/tls.h"
#include "unit.h"

#define PATIENCE_MS 60000
#define CROWD 200

static struct conf conf = { .key = { 1 }, .listen.host = "127.0.0.1", .timeout_s = 600 };
static struct sockaddr_in address = { .sin_family = AF_INET };
static struct chaos_error error;
static struct listener *listener;
static SSL_CTX *context;
static int stop, admitted[2];

struct end {
	SSL *tls;
	int sockets[2];
	pthread_t thread;
};

static void admit(void *unused UNUSED, SSL *tls, const char *caller UNUSED)
{
	write_fully(admitted[1], &tls, sizeof(void *));
}

static bool is_readable(int fd, int timeout_ms)
{
	return poll(&(struct pollfd){ fd, POLLIN, 0 }, 1, timeout_ms) == 1;
}

static SSL *next_admitted(void)
{
	SSL *tls = NULL;

	assert_true(is_readable(admitted[0], PATIENCE_MS));
	assert_int_equal(read(admitted[0], &tls, sizeof(void *)), sizeof(void *));
	return tls;
}

/* A socket on a loopback address, whose last byte is `host`. */
static int socket_at(unsigned int host, struct sockaddr_in *own)
{
	int fd = socket(AF_INET, SOCK_STREAM, 0);
	socklen_t size = sizeof(*own);

	if (fd < 0)
		abort();
	*own = (struct sockaddr_in){ AF_INET, 0, { htonl(INADDR_LOOPBACK - 1 + host) }, { 0 } };
	assert_int_equal(bind(fd, (struct sockaddr *)own, size), 0);
	assert_int_equal(getsockname(fd, (struct sockaddr *)own, &size), 0);
	return fd;
}

static int call_from(unsigned int host)
{
	struct sockaddr_in own;
	int fd = socket_at(host, &own);

	assert_int_equal(connect(fd, (struct sockaddr *)&address, sizeof(address)), 0);
	return fd;
}

static int start(void **state UNUSED)
{
	close(socket_at(1, &address));
	snprintf(conf.listen.port, sizeof(conf.listen.port), "%u", ntohs(address.sin_port));
	stop = eventfd(0, 0);
	context = tls_context(&conf, &error);
	listener = listener_start(&conf, context, stop, admit, NULL, &error);
	return !listener || pipe(admitted);
}

/* Nobody got in that the test did not expect. */
static int finish(void **state UNUSED)
{
	eventfd_write(stop, 1);
	listener_join(listener);
	SSL_CTX_free(context);
	return is_readable(admitted[0], 0) || close(admitted[0]) || close(admitted[1]) ||
	       close(stop);
}

static void *pump(void *argument)
{
	struct end *end = argument;

	tls_pump(end->tls, end->sockets[1], stop);
	return NULL;
}

static int open_end(struct end *end, SSL *tls)
{
	end->tls = tls;
	assert_non_null(tls);
	assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, end->sockets), 0);
	assert_int_equal(pthread_create(&end->thread, NULL, pump, end), 0);
	return end->sockets[0];
}

static void bytes_and_last_words_get_through(void **state UNUSED)
{
	static uint8_t sent[50001], got[sizeof(sent)];
	struct end ends[2];
	int near = open_end(&ends[0], tls_dial(context, &conf.listen, stop, &error));
	int far = open_end(&ends[1], next_admitted());

	for (int round = 0; round < 20; round++) {
		random_bytes(sent, sizeof(sent));
		assert_int_equal(write_fully(round % 2 ? near : far, sent, sizeof(sent)), 0);
		assert_int_equal(recv(round % 2 ? far : near, got, sizeof(got), MSG_WAITALL),
				 sizeof(got));
		assert_memory_equal(sent, got, sizeof(got));
	}
	/* One end refuses, and goes, while the other is in full flow. */
	assert_int_equal(write_fully(near, sent, sizeof(sent)) || write_fully(far, "no", 2), 0);
	close(far);
	while (!write_fully(near, sent, sizeof(sent)))
		;
	assert_int_equal(read(near, got, sizeof(got)), 2);
	assert_memory_equal(got, "no", 2);
	close(near);
	assert_int_equal(pthread_join(ends[0].thread, NULL) || pthread_join(ends[1].thread, NULL),
			 0);
}

static void another_key_is_refused(void **state UNUSED)
{
	static const struct conf other = { .key = { 2 }, .timeout_s = 600 };
	SSL_CTX *stranger = tls_context(&other, &error);

	assert_null(tls_dial(stranger, &conf.listen, stop, &error));
	assert_string_equal(error.message, "it has another migration_key");
	SSL_CTX_free(stranger);
}

static void no_key_is_refused(void **state UNUSED)
{
	SSL_CTX *stranger = SSL_CTX_new(TLS_client_method());
	SSL *tls = SSL_new(stranger);
	int fd = call_from(1);

	SSL_set_fd(tls, fd);
	assert_int_not_equal(SSL_connect(tls), 1);
	SSL_free(tls);
	SSL_CTX_free(stranger);
	close(fd);
}

/* An ordinary TLS server, with a certificate. */
static void *serve_without_key(void *argument)
{
	SSL_CTX *server = SSL_CTX_new(TLS_server_method());
	EVP_PKEY *key = EVP_PKEY_Q_keygen(NULL, NULL, "ED25519");
	int fd = accept(*(int *)argument, NULL, NULL);
	X509 *certificate = X509_new();
	SSL *tls = SSL_new(server);

	X509_gmtime_adj(X509_getm_notBefore(certificate), -3600);
	X509_gmtime_adj(X509_getm_notAfter(certificate), 3600);
	X509_set_pubkey(certificate, key);
	X509_sign(certificate, key, NULL);
	SSL_use_cert_and_key(tls, certificate, key, NULL, 1);
	SSL_set_fd(tls, fd);
	SSL_accept(tls);
	SSL_free(tls);
	X509_free(certificate);
	EVP_PKEY_free(key);
	SSL_CTX_free(server);
	close(fd);
	return NULL;
}

static void a_certificate_does_not_stand_in_for_the_key(void **state UNUSED)
{
	struct endpoint endpoint = conf.listen;
	struct sockaddr_in own;
	int fd = socket_at(1, &own);
	pthread_t thread;

	snprintf(endpoint.port, sizeof(endpoint.port), "%u", ntohs(own.sin_port));
	assert_int_equal(listen(fd, 1), 0);
	assert_int_equal(pthread_create(&thread, NULL, serve_without_key, &fd), 0);
	assert_null(tls_dial(context, &endpoint, stop, &error));
	assert_non_null(strstr(error.message, "certificate verify failed"));
	pthread_join(thread, NULL);
	close(fd);
}

static void a_crowd_does_not_push_a_slow_peer_out(void **state UNUSED)
{
	SSL *slow = tls_open(context, call_from(1), false, &error);
	int crowd[CROWD];

	for (int i = 0; i < CROWD; i++)
		crowd[i] = call_from(2);
	assert_true(is_readable(crowd[CROWD / 2], PATIENCE_MS));
	assert_int_equal(tls_shake_hands(slow, &error), 0);
	SSL_free(next_admitted());
	SSL_free(slow);
	for (int i = 0; i < CROWD; i++)
		close(crowd[i]);
}

static int start_impatient(void **state)
{
	conf.timeout_s = 1;
	return start(state);
}

static void a_silent_caller_is_turned_away(void **state UNUSED)
{
	int fd = call_from(1);

	assert_true(is_readable(fd, PATIENCE_MS));
	close(fd);
}

#define tls_test(test) cmocka_unit_test_setup_teardown(test, start, finish)

int main(void)
{
	const struct CMUnitTest tests[] = {
		tls_test(bytes_and_last_words_get_through),
		tls_test(another_key_is_refused),
		tls_test(no_key_is_refused),
		tls_test(a_certificate_does_not_stand_in_for_the_key),
		tls_test(a_crowd_does_not_push_a_slow_peer_out),
		cmocka_unit_test_setup_teardown(a_silent_caller_is_turned_away, start_impatient,
						finish),
	};

	signal(SIGPIPE, SIG_IGN);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
