/* SPDX-License-Identifier: BSD-2-Clause */
/* The ioctls of /dev/xen/noxs. Each returns -1 and sets errno on failure. */
#ifndef STORE_KEYS_H
#define STORE_KEYS_H

#include <stdbool.h>

#include "noxs_control.h"
#include "noxs_ioctl.h"

/* Keys to send to a back end, or read from it. Never copy one: it points into itself. */
struct device_keys {
	struct noxs_keys back;
	struct noxs_keys hidden;
	char back_text[NOXS_BACK_TEXT];
	char hidden_text[NOXS_PRIVATE_TEXT];
};

/* How a disk's "source-identity" gives a file's device and inode numbers. */
#define DEVICE_IDENTITY_FORMAT "%lx:%lx"
/* What may follow them there, in this order. A xendevd that does not know a word thus refuses the
 * disk. */
#define DEVICE_IOPS " iops="
#define DEVICE_BPS " bps="
#define DEVICE_SNAPSHOT " snapshot=" /* of the layer that is its base */
#define DEVICE_FROM_SCRIPT " script"
/* A key with the token of a guest whose layer has a folder. See state/layer_folder.h. */
#define DEVICE_FOLDER "folder"

/* A type that only XenStore has, beside NOXS_DEVICE_*. */
#define DEVICE_TYPE_9PFS 0x100

/* A hidden key: the most queues that the back end may offer. */
#define DEVICE_MAX_QUEUES "max-queues"
#define DEVICE_OFFERED_QUEUES "multi-queue-max-queues"

void device_keys_init(struct device_keys *keys);
bool device_set_number(struct noxs_keys *keys, const char *key, uint64_t number);

int device_add(int noxs, struct noxs_ioc_device device, const struct device_keys *keys);
int device_write(int noxs, struct noxs_ioc_device device, const struct device_keys *keys);
/* Read the back and the hidden keys. */
int device_read(int noxs, struct noxs_ioc_device device, struct device_keys *keys);

#endif
