// SPDX-License-Identifier: BSD-2-Clause
#include "netlink.h"

#include <string.h>
#include <sys/ioctl.h>

#include "base/cleanup.h"

struct exchange {
	const struct netlink_request *request;
	bool has_ended;
	int cause;
};

DEFINE_CLEANUP(free_message, struct nl_msg, nlmsg_free)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct nl_sock *netlink;

void netlink_close(void)
{
	nl_socket_free(netlink);
	netlink = NULL;
}

/* What is left in the socket would be taken for the next request's reply. */
static int fail(int cause)
{
	netlink_close();
	errno = cause;
	return -1;
}

static int open_socket(void)
{
	if (netlink)
		return 0;
	netlink = nl_socket_alloc();
	if (!netlink || nl_connect(netlink, NETLINK_ROUTE))
		return fail(errno);
	/* With this the kernel filters a dump by its header. */
	setsockopt(nl_socket_get_fd(netlink), SOL_NETLINK, NETLINK_GET_STRICT_CHK, &(int){ 1 },
		   sizeof(int));
	return 0;
}

static int on_reply(struct nl_msg *reply, void *context)
{
	const struct netlink_request *request = ((struct exchange *)context)->request;

	if (request->on_reply)
		request->on_reply(nlmsg_hdr(reply), request->context);
	return NL_OK;
}

static int on_end(struct nl_msg *reply, void *context)
{
	(void)reply;
	((struct exchange *)context)->has_ended = true;
	return NL_STOP;
}

static int on_error(struct sockaddr_nl *peer, struct nlmsgerr *reply, void *context)
{
	(void)peer;
	((struct exchange *)context)->cause = -reply->error;
	return NL_STOP;
}

static int put_list(struct nl_msg *message, const struct netlink_attribute *list)
{
	for (; list && list->type; list++) {
		if (list->type & NLA_F_NESTED) {
			struct nlattr *nest = nla_nest_start(message, list->type);

			if (!nest || put_list(message, list->value) || nla_nest_end(message, nest))
				return -1;
		} else if (list->value && nla_put(message, list->type, list->size, list->value)) {
			return -1;
		}
	}
	return 0;
}

int netlink_send(const struct netlink_request *request)
{
	cleanup(free_message) struct nl_msg *message =
		nlmsg_alloc_simple(request->type, request->flags);
	struct exchange exchange = { .request = request };
	int result;

	guard(&lock);
	if (!message ||
	    nlmsg_append(message, (void *)request->header, request->header_size, NLMSG_ALIGNTO) ||
	    put_list(message, request->attributes))
		return fail(ENOMEM);
	if (open_socket())
		return -1;
	nl_socket_modify_cb(netlink, NL_CB_VALID, NL_CB_CUSTOM, on_reply, &exchange);
	nl_socket_modify_cb(netlink, NL_CB_ACK, NL_CB_CUSTOM, on_end, &exchange);
	nl_socket_modify_cb(netlink, NL_CB_FINISH, NL_CB_CUSTOM, on_end, &exchange);
	nl_socket_modify_err_cb(netlink, NL_CB_CUSTOM, on_error, &exchange);
	for (result = nl_send_auto(netlink, message); result >= 0 && !exchange.has_ended;)
		result = nl_recvmsgs_default(netlink);
	/* A refusal is the last of its reply, and for a look-up it is an everyday answer. */
	if (exchange.cause) {
		errno = exchange.cause;
		return -1;
	}
	/* A dump that met a change is still read to its end, and is as good as a later one. */
	return exchange.has_ended ? 0 : fail(EIO);
}

const void *netlink_value(struct nlmsghdr *reply, size_t header_size, int type, size_t size)
{
	const struct nlattr *attribute = nlmsg_find_attr(reply, header_size, type);

	return attribute && (size_t)nla_len(attribute) == size ? nla_data(attribute) : NULL;
}

int netlink_set_link(int index, unsigned int flags, unsigned int mask,
		     const struct netlink_attribute *attributes)
{
	const struct ifinfomsg header = { .ifi_index = index,
					  .ifi_flags = flags,
					  .ifi_change = mask };

	return netlink_call(RTM_SETLINK, 0, &header, .attributes = attributes);
}

int netlink_set_port(int index, const struct netlink_attribute *attributes)
{
	const struct ifinfomsg header = { .ifi_family = AF_BRIDGE, .ifi_index = index };

	return netlink_call(RTM_SETLINK, 0, &header,
			    .attributes =
				    NETLINK_LIST({ IFLA_PROTINFO | NLA_F_NESTED, attributes, 0 }));
}

int netlink_ioctl(const char *name, unsigned long what, struct ifreq *request)
{
	/* The kernel would cut either short, and so find another interface. */
	if (strlen(name) >= IFNAMSIZ || strchr(name, ':')) {
		errno = ENODEV;
		return -1;
	}
	memcpy(request->ifr_name, name, strlen(name) + 1);

	guard(&lock);
	return open_socket() ?: ioctl(nl_socket_get_fd(netlink), what, request);
}
