/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Requests to rtnetlink, from any thread. They take turns on one socket, as they would on the
 * kernel's lock. A failure gives -1 and the kernel's own errno, where libnl folds many into one.
 */
#ifndef NETLINK_H
#define NETLINK_H

#include <net/if.h>

#include <linux/rtnetlink.h>
#include <netlink/attr.h>
#include <netlink/msg.h>

/* One without a value is left out. With NLA_F_NESTED in its type, the value is another list. */
struct netlink_attribute {
	int type;
	const void *value;
	size_t size;
};

#define NETLINK_LIST(...) ((const struct netlink_attribute[]){ __VA_ARGS__, { 0 } })
#define NETLINK_U8(type, value) { type, &(uint8_t){ value }, sizeof(uint8_t) }
#define NETLINK_U32(type, value) { type, &(uint32_t){ value }, sizeof(uint32_t) }

struct netlink_request {
	int type;
	int flags;
	const void *header;
	size_t header_size;
	const struct netlink_attribute *attributes; /* or NULL */
	void (*on_reply)(struct nlmsghdr *reply, void *context); /* or NULL. It makes no request */
	void *context;
};

int netlink_send(const struct netlink_request *request);
/* The last arguments are the request's last fields, by name. */
#define netlink_call(type, flags, header, ...) \
	netlink_send(                          \
		&(struct netlink_request){ type, flags, header, sizeof(*(header)), __VA_ARGS__ })

/* The value of a reply's attribute if it has that size, or NULL. */
const void *netlink_value(struct nlmsghdr *reply, size_t header_size, int type, size_t size);

/* Set an interface's IFLA_* attributes, and then those of its flags that are in `mask`. */
int netlink_set_link(int index, unsigned int flags, unsigned int mask,
		     const struct netlink_attribute *attributes);
/* Set the IFLA_BRPORT_* attributes of a port of a Linux bridge. */
int netlink_set_port(int index, const struct netlink_attribute *attributes);
/* One of netdevice(7). That is far cheaper than a reply with all of an interface's statistics. */
int netlink_ioctl(const char *name, unsigned long what, struct ifreq *request);

/* For a child, which must not keep root's socket. The next request opens another. */
void netlink_close(void);

#endif
