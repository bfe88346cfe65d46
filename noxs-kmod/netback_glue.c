// SPDX-License-Identifier: GPL-2.0-only
/*
 * Keep netback from saying "Connected" before packets flow.
 *
 * netback raises the carrier from a thread, and the bridge learns of that from
 * a work item. A guest that boots in a millisecond outruns both, and its first
 * packet, or its first client's, would be lost and sent again a second later.
 */
#include "netback_glue.h"

#include <linux/ethtool.h>
#include <linux/module.h>
#include <linux/rtnetlink.h>
#include <linux/wait_bit.h>

#undef pr_fmt
#include "xen-netback/common.h"

/* The carrier needs receive buffers, which a front end may post only later. */
#define CARRIER_WAIT_MS 100

void noxs_netback_carrier_on(struct net_device *netdev)
{
	netif_carrier_on(netdev);
	smp_mb(); /* wake_up_var() looks for sleepers without a lock */
	wake_up_var(netdev);
}

static void wait_for_link(struct xenvif *vif)
{
	struct net_device *netdev = vif->dev;

	if (!vif->num_queues)
		return;
	wait_var_event_timeout(netdev, netif_carrier_ok(netdev), msecs_to_jiffies(CARRIER_WAIT_MS));
	/* This is the exported way to deliver a pending link event now. */
	rtnl_lock();
	ethtool_op_get_link(netdev);
	rtnl_unlock();
}

int noxs_netback_switch_state(struct xenbus_device *dev, enum xenbus_state state)
{
	struct backend_info *info = dev_get_drvdata(&dev->dev);

	if (state == XenbusStateConnected && dev->state != state && info->vif)
		wait_for_link(info->vif);
	return xenbus_switch_state(dev, state);
}

MODULE_ALIAS("noxs:vif");
