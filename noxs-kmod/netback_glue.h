/* SPDX-License-Identifier: GPL-2.0-only */
/* What netback's calls become where the noxs bus alone is not enough. */
#ifndef NOXS_NETBACK_GLUE_H
#define NOXS_NETBACK_GLUE_H

#include "xenbus_rename.h"

#include <linux/interrupt.h>
#include <linux/netdevice.h>
#include <xen/events.h>
#include <xen/grant_table.h>

struct xenvif_queue;

int noxs_netback_bind(struct xenbus_device *dev, evtchn_port_t port, irq_handler_t handler,
		      unsigned long flags, const char *name, void *data);
int noxs_netback_begin_queue(struct xenvif_queue *queue, int count, struct page **pages);
void noxs_netback_napi_del(struct napi_struct *napi);
void noxs_netback_free(struct net_device *netdev);
void noxs_netback_carrier_on(struct net_device *netdev);
int noxs_netback_switch_state(struct xenbus_device *dev, enum xenbus_state state);

/* netback_spares.c: kthread_run(), vzalloc() and xenbus_unregister_driver(), and a queue's pages */
__printf(3, 4) struct task_struct *noxs_netback_thread(int (*run)(void *data), void *data,
						       const char *format, ...);
void *noxs_netback_queues(unsigned long size);
void noxs_netback_unregister(struct xenbus_driver *driver);
void noxs_netback_reserve_pages(struct xenbus_device *dev);

#endif
