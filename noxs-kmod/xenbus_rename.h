/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The xenbus calls that the kernel's back ends make, renamed onto the noxs bus.
 * Include this first: the kernel's own headers then declare our versions, so
 * the compiler checks them against whichever kernel we are built for.
 */
#ifndef NOXS_XENBUS_RENAME_H
#define NOXS_XENBUS_RENAME_H

#define __xenbus_register_backend noxs_xenbus_register_backend
#define register_xenbus_watch noxs_xenbus_register_watch
#define unregister_xenbus_watch noxs_xenbus_unregister_watch
#define xenbus_dev_error noxs_xenbus_dev_error
#define xenbus_dev_fatal noxs_xenbus_dev_fatal
#define xenbus_dev_is_online noxs_xenbus_dev_is_online
#define xenbus_gather noxs_xenbus_gather
#define xenbus_map_ring_valloc noxs_xenbus_map_ring_valloc
#define xenbus_printf noxs_xenbus_printf
#define xenbus_read noxs_xenbus_read
#define xenbus_read_unsigned noxs_xenbus_read_unsigned
#define xenbus_rm noxs_xenbus_rm
#define xenbus_scanf noxs_xenbus_scanf
#define xenbus_switch_state noxs_xenbus_switch_state
#define xenbus_transaction_end noxs_xenbus_transaction_end
#define xenbus_transaction_start noxs_xenbus_transaction_start
#define xenbus_unmap_ring_vfree noxs_xenbus_unmap_ring_vfree
#define xenbus_unregister_driver noxs_xenbus_unregister_driver
#define xenbus_watch_pathfmt noxs_xenbus_watch_pathfmt

#include <linux/device.h>
#include <xen/xenbus.h>

/* What a back end's call of device_unregister() becomes. */
void noxs_device_unregister(struct device *dev);
/* For a driver that unmaps its rings only after its remove() has returned. */
void noxs_rings_wait_unmapped(struct xenbus_device *dev);

/* Only from a driver's callbacks. Taking is gnttab_alloc_pages(), from the reserve if it can. */
bool noxs_pages_are_reserved(struct xenbus_device *dev);
/* It takes over the array and its pages. */
void noxs_pages_reserve(struct xenbus_device *dev, unsigned int count, struct page **pages);
int noxs_pages_take(struct xenbus_device *dev, unsigned int count, struct page **pages);

/* unregister_netdev() and free_netdev(). It returns once the interface is gone from the host. */
struct net_device;
void noxs_netdev_retire(struct net_device *netdev, struct module *owner);

#endif
