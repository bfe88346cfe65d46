/* SPDX-License-Identifier: BSD-2-Clause */
/* Requests to rtnetlink, with the kernel's own errno where libnl would fold many into one. */
#ifndef XENDEVD_NETLINK_H
#define XENDEVD_NETLINK_H

#include <linux/rtnetlink.h>
#include <netlink/attr.h>
#include <netlink/msg.h>
#include <netlink/netlink.h>

#include "chaos.h"

struct nl_sock *netlink_open(struct chaos_error *error);

/* An attribute without a value is left out. A list ends with one of type 0. */
struct netlink_attribute {
	int type;
	const void *value;
	size_t size;
};

struct netlink_request {
	int type;
	int flags;
	const void *header;
	size_t header_size;
	const struct netlink_attribute *attributes; /* or NULL */
	void (*visit)(struct nlmsghdr *reply, void *context); /* or NULL */
	void *context;
};

/* Returns -1 and sets errno on failure. */
int netlink_call(struct nl_sock *netlink, const struct netlink_request *request);

/* The value of a reply's attribute if it has that size, or NULL. */
const void *netlink_value(struct nlmsghdr *reply, size_t header_size, int type, size_t size);

#endif
