// SPDX-License-Identifier: BSD-2-Clause
/* It stands in for Docker's resolver, and the shim fetches the queries. */
#include <arpa/inet.h>
#include <poll.h>

#include "pod.h"

#define RESERVED_PORTS "/proc/sys/net/ipv4/ip_local_reserved_ports"

static int datagrams = -1, listener = -1;

static int open_socket(int type)
{
	const struct sockaddr_in own = {
		AF_INET, htons(RESOLVER_PORT), { htonl(RESOLVER_ADDRESS) }, { 0 }
	};
	cleanup_close int fd = socket(AF_INET, type | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

	if (fd < 0 || bind(fd, (const struct sockaddr *)&own, sizeof(own)))
		return -1;
	return take_fd(&fd);
}

int resolver_listen(const struct call *call)
{
	datagrams = open_socket(SOCK_DGRAM);
	listener = open_socket(SOCK_STREAM);
	if (datagrams < 0 || listener < 0 || listen(listener, SOMAXCONN) ||
	    file_write_text(AT_FDCWD, RESERVED_PORTS, formatted("%u-65535", RESOLVER_FIRST_PORT)))
		return error_errno(call->error, "the guest cannot listen for DNS queries");
	return 0;
}

static bool take_datagram(struct json_object *reply)
{
	char bytes[RESOLVER_DATAGRAM_MAX];
	struct sockaddr_in from = { 0 };
	ssize_t size = recvfrom(datagrams, bytes, sizeof(bytes), 0, (struct sockaddr *)&from,
				&(socklen_t){ sizeof(from) });

	if (size <= 0)
		return false;
	object_set(reply, (struct member)BYTES("datagram", bytes, size));
	object_set(reply, (struct member)NUMBER("address", from.sin_addr.s_addr));
	object_set(reply, (struct member)NUMBER("port", from.sin_port));
	return true;
}

static bool take_connection(struct json_object *reply)
{
	int fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC);

	if (fd >= 0)
		object_set(reply, (struct member)NUMBER("socket", fd));
	return fd >= 0;
}

/* It answers with a "datagram" and its sender, or with a "socket" that is for "connect". */
int resolver_query(const struct call *call)
{
	struct pollfd waits[] = { { datagrams, POLLIN, 0 }, { listener, POLLIN, 0 } };

	while (!take_connection(call->reply) && !take_datagram(call->reply))
		poll(waits, COUNT_OF(waits), -1);
	return 0;
}

int resolver_answer(const struct call *call)
{
	const struct sockaddr_in to = { AF_INET,
					number_at(call->request, "port"),
					{ number_at(call->request, "address") },
					{ 0 } };

	sendto(datagrams, text_at(call->request, "datagram"), size_at(call->request, "datagram"), 0,
	       (const struct sockaddr *)&to, sizeof(to));
	return 0;
}
