/* SPDX-License-Identifier: MIT */
/*
 * The boundary between Dom0's kernel and its toolstack: /dev/xen/noxs.
 * docs/internals/noxs.md is the specification.
 */
#ifndef NOXS_IOCTL_H
#define NOXS_IOCTL_H

#include <linux/ioctl.h>

#include "noxs_conduit.h"
#include "noxs_domain.h"

#define NOXS_DEVICE_PATH "/dev/xen/noxs"
#define NOXS_BUS "noxs"

/* Keys that stay in Dom0. NOXS_IOC_PLUG sets the status, and a hotplug daemon answers. */
#define NOXS_PRIVATE_TEXT 1016
#define NOXS_HOTPLUG_STATUS "hotplug-status"
#define NOXS_HOTPLUG_PENDING "pending"
#define NOXS_HOTPLUG_CONNECTED "connected"
#define NOXS_HOTPLUG_BUSY "busy"
#define NOXS_HOTPLUG_FAILED "error"
#define NOXS_HOTPLUG_ERROR "hotplug-error"
/* It tells a device from an earlier one of its name. A write that has another gives ENOENT. */
#define NOXS_HOTPLUG_SERIAL "hotplug-serial"
/* A hidden key with this prefix is what the back end reads until the guest writes the key. */
#define NOXS_FRONT_DEFAULT "front/"
/* A conduit device's hidden keys: names, with a space between them. */
#define NOXS_CONDUIT_MAY_LISTEN "listen"
#define NOXS_CONDUIT_MAY_CONNECT "connect"
#define NOXS_CONDUIT_LISTEN_MAX 8
#define NOXS_CONDUIT_CONNECT_MAX 16

/* A domain's status is its NOXS_ENDED_* bits and these. A suspend is no end. */
#define NOXS_STATUS_READY 0x40
#define NOXS_STATUS_SUSPENDED 0x80 /* until the next shutdown request */

struct noxs_ioc_device {
	uint16_t domid;
	uint16_t type;
	uint32_t id;
};

/* Keys in the control page's text format. */
struct noxs_ioc_text {
	uint64_t address;
	uint32_t length; /* NOXS_IOC_READ: the room going in, the length coming out */
	uint32_t zero;
};

struct noxs_ioc_keys {
	struct noxs_ioc_device device;
	struct noxs_ioc_text back; /* shown to the guest */
	struct noxs_ioc_text hidden; /* kept in Dom0 */
	struct noxs_ioc_text front; /* the guest's, validated; NOXS_IOC_READ only */
};

struct noxs_ioc_plug {
	struct noxs_ioc_device device;
	uint32_t timeout_ms;
	uint32_t zero;
};

struct noxs_ioc_wait {
	uint16_t domid;
	uint16_t mask;
	int32_t timeout_ms; /* negative: no limit */
};

struct noxs_ioc_conduit {
	char name[NOXS_CONDUIT_NAME_SIZE];
	int32_t timeout_ms; /* negative: no limit */
	/* These two are 0, except for a private name. */
	uint16_t domid;
	uint16_t order; /* of the rings of that name's streams, or 0 */
};

/* Make a back end and list it in the guest's device page. */
#define NOXS_IOC_ADD _IOW('n', 0xa0, struct noxs_ioc_keys)
/* Undo that, and return once it is gone. Type 0 means all of the domain's devices. */
#define NOXS_IOC_REMOVE _IOW('n', 0xa1, struct noxs_ioc_device)
/* Add or replace keys: all of them, or none. */
#define NOXS_IOC_WRITE _IOW('n', 0xa2, struct noxs_ioc_keys)
/* Copy out each set of keys that has an address. */
#define NOXS_IOC_READ _IOWR('n', 0xa3, struct noxs_ioc_keys)
/* Send the device's uevent, and wait until its status is no longer pending. */
#define NOXS_IOC_PLUG _IOW('n', 0xa4, struct noxs_ioc_plug)
/* Return the domain's status once it has a bit of the mask, or the time is up. */
#define NOXS_IOC_WAIT _IOW('n', 0xa5, struct noxs_ioc_wait)
/*
 * From now on, read() gives a struct noxs_ended with the status of each domain that ends
 * or suspends. Pass 0, or NOXS_STATUS_READY to hear of those that get ready too.
 */
#define NOXS_IOC_LISTEN _IO('n', 0xa6)
/* Call a conduit's listener, and return the stream as a descriptor. */
#define NOXS_IOC_CONNECT _IOW('n', 0xa7, struct noxs_ioc_conduit)
/* Have a name's callers wait. Returns a descriptor, which takes the four below. */
#define NOXS_IOC_STAND_IN _IOW('n', 0xa8, struct noxs_ioc_conduit)
#define NOXS_IOC_HOLD _IO('n', 0xa9) /* pass 1, or 0 to let them through to the listener */
#define NOXS_IOC_REFUSE _IO('n', 0xaa)
#define NOXS_IOC_IDLE _IO('n', 0xab) /* returns the milliseconds since there was a call */
#define NOXS_IOC_ACCEPT _IO('n', 0xac) /* returns the first caller's stream, or gives EAGAIN */

_Static_assert(sizeof(struct noxs_ioc_keys) == 56, "noxs ABI");
_Static_assert(sizeof(struct noxs_ioc_plug) == 16, "noxs ABI");
_Static_assert(sizeof(struct noxs_ioc_conduit) == 40, "noxs ABI");
_Static_assert(sizeof(struct noxs_ioc_wait) == 8, "noxs ABI");

#endif /* NOXS_IOCTL_H */
