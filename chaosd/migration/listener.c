// SPDX-License-Identifier: BSD-2-Clause
/*
 * Until it has proved itself, a caller costs one place in a table and no thread. When
 * the table is full, the network with the most places loses its oldest, so a flood
 * from elsewhere cannot crowd a peer out.
 */
#include "tls.h"

#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "thread.h"
#include "service.h"

#define CALLERS_MAX 64
#define COMPLAINTS_PER_MINUTE 10
#define ACCEPT_RETRY_US 100000

struct caller {
	SSL *tls;
	short events;
	int64_t deadline_ms;
	struct prefix network; /* its IPv4 address, or its IPv6 /64 */
	char address[INET6_ADDRSTRLEN];
};

struct listener {
	const struct conf *conf;
	SSL_CTX *tls;
	int socket, stop;
	listener_admit *admit;
	void *context;
	pthread_t thread;
	int64_t minute;
	unsigned int complaints; /* in that minute */
	size_t count;
	struct caller callers[CALLERS_MAX]; /* the oldest first */
};

static void forget(struct listener *listener, size_t index)
{
	struct caller *caller = &listener->callers[index];

	memmove(caller, caller + 1, (--listener->count - index) * sizeof(*caller));
}

static void turn_away(struct listener *listener, size_t index, const char *cause)
{
	int64_t minute = monotonic_ms() / 60000;

	listener->complaints = listener->minute == minute ? listener->complaints + 1 : 1;
	listener->minute = minute;
	if (listener->complaints <= COMPLAINTS_PER_MINUTE)
		service_log("turned %s away: %s", listener->callers[index].address, cause);
	SSL_free(listener->callers[index].tls);
	forget(listener, index);
}

static void make_room(struct listener *listener)
{
	size_t victim = 0, most = 0;

	for (size_t i = 0; i < listener->count; i++) {
		size_t places = 0;

		for (size_t j = i; j < listener->count; j++)
			places += prefix_contains(&listener->callers[i].network,
						  &listener->callers[j].network);
		if (places > most) {
			most = places;
			victim = i;
		}
	}
	turn_away(listener, victim, "too many handshakes are under way");
}

static void identify(struct caller *caller, const struct sockaddr_in6 *address, socklen_t size)
{
	getnameinfo((const struct sockaddr *)address, size, caller->address,
		    sizeof(caller->address), NULL, 0, NI_NUMERICHOST);
	if (prefix_parse(&caller->network, caller->address) && address->sin6_family == AF_INET6 &&
	    !IN6_IS_ADDR_V4MAPPED(&address->sin6_addr))
		caller->network.bits = 64;
}

static void take_call(struct listener *listener)
{
	struct caller caller = { .events = POLLIN };
	struct sockaddr_in6 address = { 0 };
	socklen_t size = sizeof(address);
	int fd = accept4(listener->socket, (struct sockaddr *)&address, &size,
			 SOCK_CLOEXEC | SOCK_NONBLOCK);

	if (fd < 0 && errno != EAGAIN && errno != ECONNABORTED)
		usleep(ACCEPT_RETRY_US);
	caller.tls = fd < 0 ? NULL : tls_open(listener->tls, fd, true, NULL);
	if (!caller.tls)
		return;
	caller.deadline_ms = monotonic_ms() + listener->conf->timeout_s * 1000LL;
	identify(&caller, &address, size);
	if (listener->count == CALLERS_MAX)
		make_room(listener);
	listener->callers[listener->count++] = caller;
}

static void attend(struct listener *listener, size_t index, bool is_ready)
{
	struct caller *caller = &listener->callers[index];
	struct chaos_error error;
	int events = is_ready ? tls_shake_hands(caller->tls, &error) : caller->events;

	if (events < 0) {
		turn_away(listener, index, error.message);
	} else if (!events) {
		listener->admit(listener->context, caller->tls, caller->address);
		forget(listener, index);
	} else if (monotonic_ms() >= caller->deadline_ms) {
		turn_away(listener, index, "its TLS handshake took too long");
	} else {
		caller->events = events;
	}
}

static void *serve(void *context)
{
	struct listener *listener = context;
	struct pollfd sources[2 + CALLERS_MAX] = { { listener->stop, POLLIN, 0 },
						   { listener->socket, POLLIN, 0 } };
	struct pollfd *calls = sources + 2;

	while (!sources[0].revents) {
		int64_t wait_ms = listener->callers[0].deadline_ms - monotonic_ms();
		size_t count = listener->count;

		for (size_t i = 0; i < count; i++)
			calls[i] = (struct pollfd){ SSL_get_fd(listener->callers[i].tls),
						    listener->callers[i].events, 0 };
		if (wait_ms < 0)
			wait_ms = count ? 0 : -1;
		if (poll(sources, 2 + count, wait_ms) < 0)
			continue;
		while (count--)
			attend(listener, count, calls[count].revents);
		if (sources[1].revents)
			take_call(listener);
	}
	while (listener->count)
		SSL_free(listener->callers[--listener->count].tls);
	return NULL;
}

static int listen_on(const struct endpoint *endpoint, struct chaos_error *error)
{
	const struct addrinfo wanted = { .ai_socktype = SOCK_STREAM,
					 .ai_flags = AI_NUMERICHOST | AI_NUMERICSERV };
	struct addrinfo *address;
	int fault = getaddrinfo(endpoint->host, endpoint->port, &wanted, &address), fd, yes = 1;

	if (fault)
		return error_set(error, CHAOS_ERROR_INVALID, "cannot listen on %s: %s",
				 endpoint->host, gai_strerror(fault));
	fd = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes)) ||
	    bind(fd, address->ai_addr, address->ai_addrlen) || listen(fd, SOMAXCONN)) {
		error_errno(error, "cannot listen on port %s of %s (migration_listen)",
			    endpoint->port, endpoint->host);
		close_fd(&fd);
	}
	freeaddrinfo(address);
	return fd;
}

struct listener *listener_start(const struct conf *conf, SSL_CTX *tls, int stop,
				listener_admit *admit, void *context, struct chaos_error *error)
{
	cleanup_free struct listener *listener = allocate(sizeof(*listener), error);

	if (!listener)
		return NULL;
	*listener = (struct listener){ .conf = conf,
				       .tls = tls,
				       .socket = listen_on(&conf->listen, error),
				       .stop = stop,
				       .admit = admit,
				       .context = context };
	if (listener->socket >= 0 && !thread_start(&listener->thread, serve, listener, error))
		return take_pointer(listener);
	close_fd(&listener->socket);
	return NULL;
}

void listener_join(struct listener *listener)
{
	if (!listener)
		return;
	pthread_join(listener->thread, NULL);
	close_fd(&listener->socket);
	free(listener);
}
