// SPDX-License-Identifier: BSD-2-Clause
#include "netlink.h"

#include <errno.h>
#include <stdbool.h>

#include "base/error.h"

struct exchange {
	const struct netlink_request *request;
	bool ended;
	int cause;
};

struct nl_sock *netlink_open(struct chaos_error *error)
{
	struct nl_sock *netlink = nl_socket_alloc();
	int failure = netlink ? nl_connect(netlink, NETLINK_ROUTE) : -NLE_NOMEM, on = 1;

	if (failure) {
		error_set(error, CHAOS_ERROR_SYSTEM, "cannot open netlink: %s",
			  nl_geterror(failure));
		nl_socket_free(netlink);
		return NULL;
	}
	/* With this the kernel filters a dump by its header. */
	setsockopt(nl_socket_get_fd(netlink), SOL_NETLINK, NETLINK_GET_STRICT_CHK, &on, sizeof(on));
	return netlink;
}

static int on_reply(struct nl_msg *reply, void *context)
{
	const struct netlink_request *request = ((struct exchange *)context)->request;

	if (request->visit)
		request->visit(nlmsg_hdr(reply), request->context);
	return NL_OK;
}

static int on_end(struct nl_msg *reply, void *context)
{
	(void)reply;
	((struct exchange *)context)->ended = true;
	return NL_STOP;
}

static int on_error(struct sockaddr_nl *peer, struct nlmsgerr *reply, void *context)
{
	(void)peer;
	((struct exchange *)context)->cause = -reply->error;
	return NL_STOP;
}

static int send_request(struct nl_sock *netlink, const struct netlink_request *request)
{
	const struct netlink_attribute *attribute = request->attributes;
	struct nl_msg *message = nlmsg_alloc_simple(request->type, request->flags);
	bool failed = !message || nlmsg_append(message, (void *)request->header,
					       request->header_size, NLMSG_ALIGNTO);

	for (; !failed && attribute && attribute->type; attribute++)
		failed = attribute->value &&
			 nla_put(message, attribute->type, attribute->size, attribute->value);
	failed = failed || nl_send_auto(netlink, message) < 0;
	nlmsg_free(message);
	return failed ? -1 : 0;
}

int netlink_call(struct nl_sock *netlink, const struct netlink_request *request)
{
	struct exchange exchange = { .request = request };
	int failure = send_request(netlink, request);

	nl_socket_modify_cb(netlink, NL_CB_VALID, NL_CB_CUSTOM, on_reply, &exchange);
	nl_socket_modify_cb(netlink, NL_CB_ACK, NL_CB_CUSTOM, on_end, &exchange);
	nl_socket_modify_cb(netlink, NL_CB_FINISH, NL_CB_CUSTOM, on_end, &exchange);
	nl_socket_modify_err_cb(netlink, NL_CB_CUSTOM, on_error, &exchange);
	while (failure >= 0 && !exchange.ended)
		failure = nl_recvmsgs_default(netlink);
	/* A dump that met a change is still read to its end, and is as good as a later one. */
	if (exchange.ended)
		return 0;
	errno = exchange.cause ? exchange.cause : EIO;
	return -1;
}

const void *netlink_value(struct nlmsghdr *reply, size_t header_size, int type, size_t size)
{
	const struct nlattr *attribute = nlmsg_find_attr(reply, header_size, type);

	return attribute && (size_t)nla_len(attribute) == size ? nla_data(attribute) : NULL;
}
