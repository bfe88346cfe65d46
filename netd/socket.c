// SPDX-License-Identifier: BSD-2-Clause
#include "socket.h"

#include <linux/filter.h>
#include <string.h>

#include "../xendevd/managed/marks.h"
#include "base/cleanup.h"

#define RECEIVE_BUFFER (4 * 1024 * 1024)
/* Replies stay charged to the socket while a guest does not take them, up to its vif's queue. */
#define SEND_BUFFER (512 * 1024 * 1024)
/* For the children of a chaos-netd that was killed to go. */
#define BIND_PATIENCE_MS 5000

union control {
	struct cmsghdr header;
	char room[CMSG_SPACE(sizeof(struct in6_pktinfo))];
};

static struct prefix host_of(int family, const void *bytes)
{
	struct prefix address = { family, .bits = prefix_host_bits(family) };

	memcpy(address.bytes, bytes, address.bits / 8);
	return address;
}

struct prefix address_in(const union any_address *address)
{
	if (address->any.sa_family == AF_INET)
		return host_of(AF_INET, &address->v4.sin_addr);
	return host_of(AF_INET6, &address->v6.sin6_addr);
}

union any_address address_with_port(const struct prefix *address, uint16_t port, int index)
{
	union any_address whole = { .v6 = { address->family, htons(port),
					    .sin6_scope_id = index } };

	if (address->family == AF_INET)
		memcpy(&whole.v4.sin_addr, address->bytes, sizeof(whole.v4.sin_addr));
	else
		memcpy(&whole.v6.sin6_addr, address->bytes, sizeof(whole.v6.sin6_addr));
	return whole;
}

static int set_options(int fd, int family, int type)
{
	if (family == AF_INET6 && type != SOCK_RAW && socket_set(fd, IPPROTO_IPV6, IPV6_V6ONLY, 1))
		return -1;
	if (type == SOCK_STREAM)
		return socket_set(fd, SOL_SOCKET, SO_REUSEADDR, 1);
	if (family == AF_INET6)
		return socket_set(fd, IPPROTO_IPV6, IPV6_RECVPKTINFO, 1);
	return socket_set(fd, IPPROTO_IP, IP_PKTINFO, 1) ?:
		       socket_set(fd, SOL_SOCKET, SO_BROADCAST, 1);
}

static int guard_socket(int fd, int type)
{
	struct sock_filter steps[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, SKF_AD_OFF + SKF_AD_MARK),
		BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, MANAGED_MARK, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, UINT32_MAX),
		BPF_STMT(BPF_RET | BPF_K, 0),
	};

	if (type != SOCK_STREAM && (socket_set(fd, SOL_SOCKET, SO_RCVBUFFORCE, RECEIVE_BUFFER) ||
				    socket_set(fd, SOL_SOCKET, SO_SNDBUFFORCE, SEND_BUFFER)))
		return -1;
	return setsockopt(fd, SOL_SOCKET, SO_ATTACH_FILTER,
			  &(struct sock_fprog){ COUNT_OF(steps), steps },
			  sizeof(struct sock_fprog));
}

static int open_as(int family, int type, uint16_t port, bool is_guarded)
{
	union any_address all = address_with_port(&(struct prefix){ .family = family }, port, 0);
	cleanup_close int fd = socket(family, type | SOCK_NONBLOCK | SOCK_CLOEXEC,
				      type == SOCK_RAW ? IPPROTO_ICMPV6 : 0);
	struct patience patience = { .limit_ms = BIND_PATIENCE_MS };

	if (fd < 0 || set_options(fd, family, type) || (is_guarded && guard_socket(fd, type)))
		return -1;
	while (bind(fd, &all.any, sizeof(all)) || (type == SOCK_STREAM && listen(fd, SOMAXCONN))) {
		if (errno != EADDRINUSE)
			return -1;
		if (patience_nap(&patience)) {
			errno = EADDRINUSE;
			return -1;
		}
	}
	return take_fd(&fd);
}

int socket_open(int family, int type, uint16_t port)
{
	return open_as(family, type, port, false);
}

int socket_open_guarded(int family, int type, uint16_t port)
{
	return open_as(family, type, port, true);
}

static void take_control(struct peer *peer, const struct cmsghdr *control)
{
	const struct in6_pktinfo *v6 = (const void *)CMSG_DATA(control);
	const struct in_pktinfo *v4 = (const void *)CMSG_DATA(control);
	bool is_v4 = control->cmsg_level == IPPROTO_IP;

	peer->local = is_v4 ? host_of(AF_INET, &v4->ipi_addr) : host_of(AF_INET6, &v6->ipi6_addr);
	peer->index = is_v4 ? v4->ipi_ifindex : (int)v6->ipi6_ifindex;
}

ssize_t socket_receive(int fd, void *bytes, size_t room, struct peer *peer)
{
	union any_address from;
	union control control;
	struct msghdr header = { &from, sizeof(from), &(struct iovec){ bytes, room },
				 1,	&control,     sizeof(control),
				 0 };
	ssize_t size = recvmsg(fd, &header, 0);

	if (size < 0)
		return -1;
	*peer = (struct peer){ address_in(&from), .port = ntohs(from.v4.sin_port) };
	if (CMSG_FIRSTHDR(&header))
		take_control(peer, &control.header);
	return header.msg_flags & MSG_TRUNC ? 0 : size;
}

void socket_send(int fd, const void *bytes, size_t size, const struct peer *peer)
{
	union any_address to = address_with_port(&peer->address, peer->port, peer->index);
	union control control = { .room = { 0 } };
	struct msghdr header = { &to, sizeof(to), &(struct iovec){ (void *)bytes, size },
				 1,   &control,	  0,
				 0 };
	struct in6_pktinfo v6 = { .ipi6_ifindex = peer->index };
	struct in_pktinfo v4 = { .ipi_ifindex = peer->index };
	bool is_v4 = peer->address.family == AF_INET;
	size_t length = is_v4 ? sizeof(v4) : sizeof(v6);

	memcpy(&v4.ipi_spec_dst, peer->local.bytes, sizeof(v4.ipi_spec_dst));
	memcpy(&v6.ipi6_addr, peer->local.bytes, sizeof(v6.ipi6_addr));
	control.header.cmsg_len = CMSG_LEN(length);
	control.header.cmsg_level = is_v4 ? IPPROTO_IP : IPPROTO_IPV6;
	control.header.cmsg_type = is_v4 ? IP_PKTINFO : IPV6_PKTINFO;
	memcpy(CMSG_DATA(&control.header), is_v4 ? (void *)&v4 : &v6, length);
	header.msg_controllen = CMSG_SPACE(length);
	sendmsg(fd, &header, 0);
}
