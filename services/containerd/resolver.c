// SPDX-License-Identifier: BSD-2-Clause
/*
 * On the networks that users create, Docker has a resolver on the namespace's loopback. This brings
 * it the guest's queries.
 */
#include <arpa/inet.h>
#include <sched.h>
#include <semaphore.h>

#include "calls.h"
#include "network.h"

#define QUERIES_MAX 64
#define QUERY_S 10

static sem_t room;

/* One that is not connected fails each use, which ends the guest's connection too. Nothing is
 * logged, as the guest could make it fail at will. */
static int dial(int type)
{
	const struct sockaddr_in resolver = {
		AF_INET, htons(RESOLVER_PORT), { htonl(RESOLVER_ADDRESS) }, { 0 }
	};
	const struct timeval patience = { QUERY_S, 0 };
	int fd = socket(AF_INET, type | SOCK_CLOEXEC, 0);

	setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
	if (fd >= 0)
		(void)!connect(fd, (const struct sockaddr *)&resolver, sizeof(resolver));
	return fd;
}

static void pass_datagram(struct json_object *query)
{
	cleanup_close int fd = dial(SOCK_DGRAM);
	char bytes[RESOLVER_DATAGRAM_MAX];
	ssize_t size =
		fd < 0 ? -1 : send(fd, text_at(query, "datagram"), size_at(query, "datagram"), 0);

	size = size < 0 ? size : recv(fd, bytes, sizeof(bytes), 0);
	if (size > 0)
		guest_tell("answer", 0,
			   OBJECT(BYTES("datagram", bytes, size),
				  NUMBER("address", number_at(query, "address")),
				  NUMBER("port", number_at(query, "port"))),
			   NULL);
}

static void pass_connection(struct json_object *query)
{
	const struct timespec deadline = time_after(QUERY_S * 1000);
	uint32_t number = forward_connection(
		dial(SOCK_STREAM), OBJECT(NUMBER("socket", number_at(query, "socket"))), NULL);

	if (!number)
		return;
	link_close(CHANNEL(number, 0), &deadline);
	link_close(CHANNEL(number, 1), NULL);
}

static void *pass_on(void *context)
{
	cleanup_json struct json_object *query = context;

	if (number_at(query, "socket"))
		pass_connection(query);
	else
		pass_datagram(query);
	sem_post(&room);
	return NULL;
}

/* The threads that this starts are in the namespace too. */
static void *serve(void *context UNUSED)
{
	struct json_object *query;

	if (setns(namespace_fd(), CLONE_NEWNET))
		_exit(-report("cannot enter the task's network namespace: %m"));
	while (!TEMP_FAILURE_RETRY(sem_wait(&room)) &&
	       (query = guest_ask("query", 0, NULL, CALL_FOR_GOOD, NULL)))
		thread_detach(pass_on, query);
	return NULL;
}

bool resolver_is_named(const struct spec *spec)
{
	cleanup_free char *text = NULL;
	struct json_object *mount;

	for_each_item(mount, array_at(spec->json, "mounts"))
		if (!text && !strcmp(text_at(mount, "destination"), "/etc/resolv.conf"))
			text = file_read(AT_FDCWD, text_at(mount, "source"), MIB, NULL);
	return text && strstr(text, "nameserver 127.0.0.11\n");
}

int resolver_start(struct chaos_error *error)
{
	if (guest_tell("listen", 0, NULL, error))
		return -1;
	sem_init(&room, 0, QUERIES_MAX);
	thread_detach(serve, NULL);
	return 0;
}
