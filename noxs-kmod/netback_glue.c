// SPDX-License-Identifier: GPL-2.0-only
/* Make netback quick to connect and to remove, and close two races that fast guests run into. */
#include "netback_glue.h"

#include <linux/ethtool.h>
#include <linux/module.h>
#include <linux/rtnetlink.h>
#include <linux/wait_bit.h>

#undef pr_fmt
#include "xen-netback/common.h"

/* The carrier needs receive buffers, which a front end may post only later. */
#define CARRIER_WAIT_MS 100

/*
 * A new channel has an event pending, which netback leaves to its receive thread
 * to end. If that thread runs before the queue has noted its IRQ, it ends IRQ 0,
 * and the guest is never heard again. So note the IRQ before it can fire.
 */
int noxs_netback_bind(struct xenbus_device *dev, evtchn_port_t port, irq_handler_t handler,
		      unsigned long flags, const char *name, void *data)
{
	struct xenvif_queue *queue = data;
	int irq = bind_interdomain_evtchn_to_irqhandler_lateeoi(dev, port, handler,
								flags | IRQF_NO_AUTOEN, name, data);

	if (irq < 0)
		return irq;
	/* The name tells a channel for one direction from one for both. */
	if (name != queue->rx_irq_name)
		queue->tx_irq = irq;
	if (name != queue->tx_irq_name)
		queue->rx_irq = irq;
	enable_irq(irq);
	return irq;
}

/*
 * netback tells the network stack how many queues it has only once all have started, by when
 * their threads may have raised the carrier. A packet then comes for a queue that is not there.
 */
int noxs_netback_begin_queue(struct xenvif_queue *queue, int count, struct page **pages)
{
	struct xenvif *vif = queue->vif;

	if (vif->dev->real_num_tx_queues != vif->num_queues) {
		rtnl_lock();
		netif_set_real_num_tx_queues(vif->dev, vif->num_queues);
		rtnl_unlock();
	}
	return noxs_pages_take(xenvif_to_xenbus_device(vif), count, pages);
}

void noxs_netback_napi_del(struct napi_struct *napi)
{
	__netif_napi_del(napi);
	synchronize_rcu_expedited();
}

void noxs_netback_free(struct net_device *netdev)
{
	if (netdev->reg_state == NETREG_REGISTERED)
		noxs_netdev_retire(netdev, THIS_MODULE);
	else
		free_netdev(netdev);
}

void noxs_netback_carrier_on(struct net_device *netdev)
{
	netif_carrier_on(netdev);
	smp_mb(); /* wake_up_var() looks for sleepers without a lock */
	wake_up_var(netdev);
}

/*
 * netback raises the carrier from a thread, and the bridge learns of that from
 * a work item. A guest that boots in a millisecond outruns both, and its first
 * packet, or its first client's, would be lost and sent again a second later.
 */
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

	if (state == XenbusStateInitWait)
		noxs_netback_reserve_pages(dev);
	if (state == XenbusStateConnected && dev->state != state && info->vif)
		wait_for_link(info->vif);
	return xenbus_switch_state(dev, state);
}

MODULE_ALIAS("noxs:vif");
