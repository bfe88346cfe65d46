// SPDX-License-Identifier: GPL-2.0-only
/*
 * Tie a disk's use to its back end's life. blkback claims its block device, so
 * that no two guests write to it, and has let go by the time it is removed, so
 * that a guest which starts right after another has ended finds the disk free.
 */
#include "blkback_glue.h"

#include <linux/file.h>
#include <linux/module.h>

static struct workqueue_struct *queue;
static void (*stock_remove)(struct xenbus_device *dev);

/*
 * Claims with one holder do not conflict, so readers share one and each writer
 * makes one up. A holder with no operations is only ever compared.
 */
struct file *noxs_blkback_open(dev_t device, blk_mode_t mode, void *holder,
			       const struct blk_holder_ops *operations)
{
	static atomic_long_t writers;

	holder = mode & BLK_OPEN_WRITE ? (void *)atomic_long_inc_return(&writers) : &writers;
	return bdev_file_open_by_dev(device, mode, holder, NULL);
}

bool noxs_blkback_note(bool unexpected, const char *function)
{
	if (unexpected)
		pr_warn_ratelimited("noxs-blkback: unexpected state in %s\n", function);
	return unexpected;
}

/* blkback frees a device from a work item, which can be waited for only on a queue of our own. */
bool noxs_blkback_schedule_work(struct work_struct *work)
{
	return queue_work(queue, work);
}

static void remove_and_let_go(struct xenbus_device *dev)
{
	stock_remove(dev);
	/* With I/O under way, the rings stay until it is done. */
	noxs_rings_wait_unmapped(dev);
	flush_workqueue(queue);
	/* For the file that a loop device has just dropped. */
	flush_delayed_fput();
}

int noxs_blkback_register(struct xenbus_driver *driver, struct module *owner, const char *name)
{
	int err;

	queue = alloc_workqueue("noxs-blkback", WQ_UNBOUND, 0);
	if (!queue)
		return -ENOMEM;
	stock_remove = driver->remove;
	driver->remove = remove_and_let_go;
	err = __xenbus_register_backend(driver, owner, name);
	if (err)
		destroy_workqueue(queue);
	return err;
}

void noxs_blkback_unregister(struct xenbus_driver *driver)
{
	xenbus_unregister_driver(driver);
	destroy_workqueue(queue);
}

MODULE_ALIAS("noxs:vbd");
