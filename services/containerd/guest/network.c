// SPDX-License-Identifier: BSD-2-Clause
/* The guest's interfaces take the place of those in the pod's namespace. */
#include <arpa/inet.h>
#include <net/if.h>
#include <sys/ioctl.h>

#include <linux/netlink.h>

#include "pod.h"

#define LINK_MS 20000

struct search {
	const char *mac;
	struct ifreq *found;
};

static void look_at_link(const char *name, void *context)
{
	const struct search *search = context;
	char mac[32];

	if (read_line(mac, sizeof(mac), "/sys/class/net/%s/address", name) &&
	    !strcmp(mac, search->mac))
		strlcpy(search->found->ifr_name, name, IFNAMSIZ);
}

static bool has_carrier(const char *name)
{
	char state[4];

	return read_line(state, sizeof(state), "/sys/class/net/%s/carrier", name) && *state == '1';
}

/* One that has the name already gets another, until its own turn comes. */
static int rename_link(int control, struct ifreq *link, const char *name)
{
	struct ifreq other = { 0 };

	if (!strcmp(link->ifr_name, name))
		return 0;
	strlcpy(other.ifr_name, name, IFNAMSIZ);
	strlcpy(other.ifr_newname, "spare%d", IFNAMSIZ);
	ioctl(control, SIOCSIFNAME, &other);
	strlcpy(link->ifr_newname, name, IFNAMSIZ);
	if (ioctl(control, SIOCSIFNAME, link))
		return -1;
	strlcpy(link->ifr_name, name, IFNAMSIZ);
	return 0;
}

static int bring_up(int control, struct ifreq *link, int mtu)
{
	link->ifr_mtu = mtu;
	if (ioctl(control, SIOCSIFMTU, link) || ioctl(control, SIOCGIFFLAGS, link))
		return -1;
	link->ifr_flags |= IFF_UP;
	return ioctl(control, SIOCSIFFLAGS, link);
}

int network_name_link(const struct call *call)
{
	cleanup_close int control = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	const char *name = text_at(call->request, "name");
	struct patience patience = { .limit_ms = LINK_MS };
	struct ifreq link = { 0 };
	struct search search = { text_at(call->request, "mac"), &link };

	do
		folder_visit(AT_FDCWD, "/sys/class/net", look_at_link, &search);
	while (!*link.ifr_name && !patience_nap(&patience));
	if (rename_link(control, &link, name) ||
	    bring_up(control, &link, number_at(call->request, "mtu")))
		return error_errno(call->error, "cannot set up %s in the guest", name);
	while (!has_carrier(name))
		if (patience_nap(&patience))
			return error_errno(call->error, "%s has no link in the guest", name);
	object_set(call->reply, (struct member)NUMBER("index", if_nametoindex(name)));
	return 0;
}

/* The kernel makes some of the same routes by itself. */
int network_replay(const struct call *call)
{
	cleanup_close int fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE);
	struct json_object *message;
	struct {
		struct nlmsghdr header;
		struct nlmsgerr result;
	} reply;

	for_each_item(message, array_at(call->request, "messages")) {
		if (fd < 0 ||
		    send(fd, json_object_get_string(message), json_object_get_string_len(message),
			 0) < 0 ||
		    recv(fd, &reply, sizeof(reply), 0) < 0)
			return error_errno(call->error, "cannot configure the guest's network");
		errno = -reply.result.error;
		if (errno && errno != EEXIST)
			return error_errno(call->error, "the guest refuses an address or a route");
	}
	return 0;
}

static int dial(const void *address, socklen_t size)
{
	const struct sockaddr *generic = address;
	cleanup_close int fd = socket(generic->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);

	return fd < 0 || connect(fd, generic, size) ? -1 : take_fd(&fd);
}

/* To a "port" of the loopback, or to a "socket" that is already there. */
int network_connect(const struct call *call)
{
	const uint16_t port = htons(number_at(call->request, "port"));
	const struct sockaddr_in four = { AF_INET, port, { htonl(INADDR_LOOPBACK) }, { 0 } };
	const struct sockaddr_in6 six = { AF_INET6, port, .sin6_addr = IN6ADDR_LOOPBACK_INIT };
	int fd = number_at(call->request, "socket") ?: dial(&four, sizeof(four));

	fd = fd >= 0 ? fd : dial(&six, sizeof(six));
	if (fd < 0)
		return error_errno(call->error, "cannot connect to port %u", ntohs(port));
	link_add_sink(CHANNEL(call->number, 0), fcntl(fd, F_DUPFD_CLOEXEC, 0));
	link_add_source(CHANNEL(call->number, 1), fd);
	return 0;
}
