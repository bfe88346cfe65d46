// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: tls-ends SCENE...
 *
 * Be both the clients and the backend, at 198.18.0.1:8005, of the tlsproxy at 198.18.0.5.
 * A scene that goes wrong prints the line that failed.
 */
#include <arpa/inet.h>
#include <err.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <openssl/err.h>
#include <openssl/ssl.h>

#define PATIENCE 60
/* A writer that waits this long is taken to be stopped. Too early a guess does no harm. */
#define STALL_MS 400
#define CHUNK 4096
/* Far more than the proxy and the sockets may hold. */
#define UNBOUNDED ((size_t)1024 * 1024)
#define MUTATIONS 60

#define check(condition) ((condition) ? (void)0 : err(1, "line %d: %s", __LINE__, #condition))

struct pair {
	SSL *tls;
	int client, server;
};

static SSL_CTX *context;
static int listener;

static int new_socket(void)
{
	struct timeval patience = { PATIENCE, 0 };
	int fd = socket(AF_INET, SOCK_STREAM, 0), size = 16384;

	check(fd >= 0);
	setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
	setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
	setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &size, sizeof(size));
	setsockopt(fd, SOL_SOCKET, SO_SNDBUF, &size, sizeof(size));
	setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &size, sizeof(size));
	return fd;
}

static struct sockaddr_in address_of(const char *host, uint16_t port)
{
	return (struct sockaddr_in){ .sin_family = AF_INET,
				     .sin_port = htons(port),
				     .sin_addr = { inet_addr(host) } };
}

/* A reset that follows at once may be reported here, or later. */
static int call_proxy(void)
{
	struct sockaddr_in address = address_of("198.18.0.5", 443);
	int fd = new_socket();

	check(!connect(fd, (struct sockaddr *)&address, sizeof(address)) || errno == ECONNRESET);
	return fd;
}

static bool try_pair(struct pair *pair)
{
	*pair = (struct pair){ SSL_new(context), call_proxy(), -1 };
	SSL_set_fd(pair->tls, pair->client);
	if (SSL_connect(pair->tls) != 1) {
		check(errno != EAGAIN);
		ERR_clear_error();
		return false;
	}
	pair->server = accept(listener, NULL, NULL);
	check(pair->server >= 0);
	return true;
}

static struct pair new_pair(void)
{
	struct pair pair;

	check(try_pair(&pair));
	return pair;
}

static void end_pair(struct pair pair)
{
	SSL_free(pair.tls);
	close(pair.client);
	close(pair.server);
}

static void reset(int *fd)
{
	setsockopt(*fd, SOL_SOCKET, SO_LINGER, &(struct linger){ 1, 0 }, sizeof(struct linger));
	close(*fd);
	*fd = -1;
}

static bool is_reset(int fd)
{
	char byte;

	return read(fd, &byte, 1) < 0 && errno == ECONNRESET;
}

static ssize_t put(struct pair pair, bool up, const void *bytes, size_t size)
{
	return up ? SSL_write(pair.tls, bytes, size) : write(pair.server, bytes, size);
}

static ssize_t get(struct pair pair, bool up, void *bytes, size_t size)
{
	return up ? read(pair.server, bytes, size) : SSL_read(pair.tls, bytes, size);
}

static bool carries(struct pair pair, bool up)
{
	char word[8];

	return put(pair, up, "word", 4) == 4 && get(pair, up, word, sizeof(word)) == 4 &&
	       !memcmp(word, "word", 4);
}

static bool has_ended(struct pair pair, bool up)
{
	char byte;

	return !get(pair, up, &byte, 1) &&
	       (up || (SSL_get_shutdown(pair.tls) & SSL_RECEIVED_SHUTDOWN));
}

static void half_close(void)
{
	struct pair pair = new_pair();

	check(carries(pair, true) && SSL_shutdown(pair.tls) == 0 && has_ended(pair, true));
	check(carries(pair, false) && !shutdown(pair.server, SHUT_WR) && has_ended(pair, false));
	end_pair(pair);

	pair = new_pair();
	check(!shutdown(pair.server, SHUT_WR) && has_ended(pair, false));
	check(carries(pair, true) && !shutdown(pair.client, SHUT_WR) && has_ended(pair, true));
	end_pair(pair);
}

static void resets(void)
{
	struct pair pair = new_pair();

	check(carries(pair, true));
	reset(&pair.client);
	check(is_reset(pair.server));
	end_pair(pair);

	pair = new_pair();
	check(carries(pair, false));
	reset(&pair.server);
	check(!has_ended(pair, false) && errno != EAGAIN);
	ERR_clear_error();
	end_pair(pair);
}

static uint8_t pattern(size_t at)
{
	return at % 251;
}

static size_t fill(struct pair pair, bool up)
{
	struct pollfd writable = { up ? pair.client : pair.server, POLLOUT, 0 };
	uint8_t bytes[CHUNK];
	size_t total = 0;

	for (; poll(&writable, 1, STALL_MS); total += CHUNK) {
		for (size_t i = 0; i < CHUNK; i++)
			bytes[i] = pattern(total + i);
		check(total < UNBOUNDED && put(pair, up, bytes, CHUNK) == CHUNK);
	}
	return total;
}

static void drain(struct pair pair, bool up, size_t total)
{
	uint8_t bytes[CHUNK];

	for (size_t at = 0; at < total;) {
		ssize_t size = get(pair, up, bytes, sizeof(bytes));

		check(size > 0);
		for (ssize_t i = 0; i < size; i++)
			check(bytes[i] == pattern(at++));
	}
}

/* A stopped direction holds up neither the other nor another client, and loses nothing. */
static void back_pressure(void)
{
	struct pair pair = new_pair(), other = new_pair();

	for (int up = 0; up <= 1; up++) {
		size_t total = fill(pair, up);

		check(carries(pair, !up) && carries(other, up));
		drain(pair, up, total);
	}
	end_pair(pair);
	end_pair(other);
}

/* Prints how many clients are served at once. */
static void crowd(void)
{
	struct pair pairs[256];
	int count = 0;

	while (try_pair(&pairs[count]))
		check(++count < 256);
	printf("%d\n", count);
	end_pair(pairs[count]);
	while (count--) {
		check(carries(pairs[count], true));
		end_pair(pairs[count]);
	}
}

static void silent(void)
{
	int fd = call_proxy();

	check(write(fd, "\26\3\1", 3) == 3 ? is_reset(fd) : errno == ECONNRESET);
	close(fd);
}

static void idle(void)
{
	struct pair pair = new_pair();

	check(is_reset(pair.client) && is_reset(pair.server));
	end_pair(pair);
}

static int make_hello(uint8_t *hello, int size, int version)
{
	BIO *output = BIO_new(BIO_s_mem());
	SSL *tls = SSL_new(context);

	SSL_set_max_proto_version(tls, version);
	SSL_set_bio(tls, BIO_new(BIO_s_mem()), output);
	SSL_connect(tls);
	size = BIO_read(output, hello, size);
	SSL_free(tls);
	check(size > 0);
	return size;
}

/* Each is a ClientHello with some bytes changed, then cut short or followed by a bad record. */
static void malformed(void)
{
	static uint8_t hellos[2][CHUNK];
	int sizes[] = { make_hello(hellos[0], CHUNK / 2, TLS1_2_VERSION),
			make_hello(hellos[1], CHUNK / 2, TLS1_3_VERSION) };
	unsigned int seed = 1;

	for (int round = 0; round < MUTATIONS; round++) {
		int fd = call_proxy(), size = sizes[round % 2];
		uint8_t bytes[CHUNK];
		ssize_t got;

		memcpy(bytes, hellos[round % 2], size);
		memcpy(bytes + size, (uint8_t[]){ 20 + round % 4, 3, 3, 0, 64 }, 5);
		for (int i = 0; i < 64; i++)
			bytes[size + 5 + i] = rand_r(&seed);
		for (int edits = round / 4; edits; edits--)
			bytes[rand_r(&seed) % size] = rand_r(&seed);
		size = round % 5 == 4 ? rand_r(&seed) % size : size + 5 + 64;
		check(write(fd, bytes, size) == size);
		shutdown(fd, SHUT_WR);
		while ((got = read(fd, bytes, sizeof(bytes))) > 0)
			continue;
		check(!got || errno == ECONNRESET);
		close(fd);
	}
}

/* Prints the server's random number. */
static void server_random(void)
{
	struct pair pair = new_pair();
	uint64_t number;

	SSL_get_server_random(pair.tls, (uint8_t *)&number, sizeof(number));
	printf("%016lx\n", number);
	end_pair(pair);
}

/* Runs $MEANWHILE with a connection open. */
static void outlast(void)
{
	struct pair pair = new_pair();
	const char *command = getenv("MEANWHILE");

	check(command && carries(pair, true) && !system(command));
	check(carries(pair, true) && carries(pair, false));
	end_pair(pair);
}

static const struct {
	const char *name;
	void (*play)(void);
} scenes[] = {
	{ "half-close", half_close },
	{ "resets", resets },
	{ "back-pressure", back_pressure },
	{ "crowd", crowd },
	{ "silent", silent },
	{ "idle", idle },
	{ "malformed", malformed },
	{ "random", server_random },
	{ "outlast", outlast },
};

int main(int argc, char **argv)
{
	struct sockaddr_in address = address_of("198.18.0.1", 8005);

	signal(SIGPIPE, SIG_IGN);
	context = SSL_CTX_new(TLS_client_method());
	check(context && SSL_CTX_set1_groups_list(context, "X25519:P-256"));
	listener = new_socket();
	check(!bind(listener, (struct sockaddr *)&address, sizeof(address)) &&
	      !listen(listener, 8));
	for (int i = 1; i < argc; i++) {
		size_t scene = 0;

		while (strcmp(scenes[scene].name, argv[i]) != 0)
			check(++scene < sizeof(scenes) / sizeof(scenes[0]));
		scenes[scene].play();
	}
	return 0;
}
