/* SPDX-License-Identifier: GPL-2.0-only */
/* Forced into each of netback's files, ahead of its first line. */
#include "netback_glue.h"

#include <linux/debugfs.h>
#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/vmalloc.h>

#define bind_interdomain_evtchn_to_irqhandler_lateeoi noxs_netback_bind
#define device_unregister noxs_device_unregister
#define netif_carrier_on noxs_netback_carrier_on
#undef xenbus_switch_state
#define xenbus_switch_state noxs_netback_switch_state

/*
 * No control ring. netback takes that ring's index on trust, so that a guest can hold a CPU of
 * Dom0 for good. It serves only to steer flows to queues for Windows.
 */
#undef xenbus_scanf
#define xenbus_scanf(t, dir, node, ...) \
	(strcmp(node, "ctrl-ring-ref") ? noxs_xenbus_scanf(t, dir, node, __VA_ARGS__) : -ENOENT)
#undef xenbus_printf
#define xenbus_printf(t, dir, node, ...) \
	(strcmp(node, "feature-ctrl-ring") ? noxs_xenbus_printf(t, dir, node, __VA_ARGS__) : 0)

/* Its one call of this is for a queue. */
#define gnttab_alloc_pages(count, pages) noxs_netback_begin_queue(queue, count, pages)

#undef kthread_run
#define kthread_run noxs_netback_thread
#undef vzalloc
#define vzalloc noxs_netback_queues
#undef xenbus_unregister_driver
#define xenbus_unregister_driver noxs_netback_unregister

/* A destroy would otherwise sleep through four RCU grace periods or more. */
#define synchronize_net synchronize_rcu_expedited
#define netif_napi_del noxs_netback_napi_del
/* netback calls these two together, and the second does the work of both. */
#define unregister_netdev(netdev) ((void)(netdev))
#define free_netdev noxs_netback_free

/* The stock module owns the alias and the debugfs folder. debugfs skips a parent that failed. */
#undef MODULE_ALIAS
#define MODULE_ALIAS(alias)
#define debugfs_create_dir(name, parent) ((struct dentry *)ERR_PTR(-ENODEV))
#undef debugfs_create_file
#define debugfs_create_file(name, mode, parent, data, operations) ((void)(operations))

/* netback defines its own. */
#undef pr_fmt
