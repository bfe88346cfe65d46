// SPDX-License-Identifier: GPL-2.0-only
/*
 * Removing a vif's interface without waiting for it to be freed. An interface is gone from
 * the host at once, but the rtnl_unlock() that follows sleeps through several RCU grace periods.
 */
#include "backend.h"

#include <linux/module.h>
#include <linux/netdevice.h>
#include <linux/rtnetlink.h>
#include <linux/slab.h>

struct retirement {
	struct work_struct work;
	struct net_device *netdev;
	struct module *owner;
	struct completion *gone;
};

/* Its limit on running work makes removals wait if the freeing falls behind. */
static struct workqueue_struct *retire_queue;

static void retire(struct work_struct *work)
{
	struct retirement *retirement = container_of(work, struct retirement, work);
	/* Whoever still holds the interface, as an ethtool request does, may use its parent. */
	struct device *parent = get_device(retirement->netdev->dev.parent);

	rtnl_lock();
	unregister_netdevice(retirement->netdev);
	complete(retirement->gone);
	rtnl_unlock();
	free_netdev(retirement->netdev);
	put_device(parent);
	module_put(retirement->owner);
	kfree(retirement);
}

void noxs_netdev_retire(struct net_device *netdev, struct module *owner)
{
	struct retirement *retirement = kmalloc(sizeof(*retirement), GFP_KERNEL | __GFP_NOFAIL);
	DECLARE_COMPLETION_ONSTACK(gone);

	__module_get(owner);
	*retirement = (struct retirement){ .netdev = netdev, .owner = owner, .gone = &gone };
	INIT_WORK(&retirement->work, retire);
	queue_work(retire_queue, &retirement->work);
	wait_for_completion(&gone);
}
EXPORT_SYMBOL_GPL(noxs_netdev_retire);

int noxs_netdevs_init(void)
{
	retire_queue = alloc_workqueue("noxs-retire", WQ_UNBOUND, 0);
	return retire_queue ? 0 : -ENOMEM;
}

void noxs_netdevs_exit(void)
{
	destroy_workqueue(retire_queue);
}
