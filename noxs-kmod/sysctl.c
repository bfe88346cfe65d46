// SPDX-License-Identifier: GPL-2.0-only
/*
 * The sysctl back end. It gives the guest its seed, and notes when the guest
 * is ready. Shutdown requests are keys that the toolstack writes.
 */
#include "backend.h"

#include <linux/random.h>
#include <linux/slab.h>

#include "domain.h"

#define SEED_BYTES 32
#define GENERATION_BYTES 16

static int write_random(struct xenbus_device *dev, const char *key, int size)
{
	u8 bytes[SEED_BYTES];
	int err = get_random_bytes_wait(bytes, size);

	if (!err)
		err = xenbus_printf(XBT_NIL, dev->nodename, key, "%*phN", size, bytes);
	memzero_explicit(bytes, sizeof(bytes));
	return err;
}

static void ready_changed(struct xenbus_watch *watch, const char *path, const char *token)
{
	struct xenbus_device *dev = container_of(watch, struct xenbus_device, otherend_watch);

	if (xenbus_read_unsigned(dev->otherend, NOXS_SYSCTL_READY, 0) == 1)
		noxs_domain_set_ready(dev->otherend_id);
}

static int sysctl_probe(struct xenbus_device *dev, const struct xenbus_device_id *id)
{
	int err = write_random(dev, NOXS_SYSCTL_SEED, SEED_BYTES);

	if (!err)
		err = write_random(dev, NOXS_SYSCTL_GENERATION, GENERATION_BYTES);
	if (err)
		return err;
	noxs_domain_begin(dev->otherend_id);
	return xenbus_watch_pathfmt(dev, &dev->otherend_watch, NULL, ready_changed, "%s/%s",
				    dev->otherend, NOXS_SYSCTL_READY);
}

static void sysctl_remove(struct xenbus_device *dev)
{
	unregister_xenbus_watch(&dev->otherend_watch);
	kfree(dev->otherend_watch.node);
}

static const struct xenbus_device_id sysctl_ids[] = { { "sysctl" }, { "" } };

struct xenbus_driver noxs_sysctl_driver = {
	.ids = sysctl_ids,
	.probe = sysctl_probe,
	.remove = sysctl_remove,
};
