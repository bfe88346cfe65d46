/* SPDX-License-Identifier: GPL-2.0-only */
/* What blkback's calls become where the noxs bus alone is not enough. */
#ifndef NOXS_BLKBACK_GLUE_H
#define NOXS_BLKBACK_GLUE_H

#include "xenbus_rename.h"

#include <linux/blkdev.h>
#include <linux/workqueue.h>

struct file *noxs_blkback_open(dev_t device, blk_mode_t mode, void *holder,
			       const struct blk_holder_ops *operations);
bool noxs_blkback_note(bool unexpected, const char *function);
bool noxs_blkback_schedule_work(struct work_struct *work);
int noxs_blkback_register(struct xenbus_driver *driver, struct module *owner, const char *name);
void noxs_blkback_unregister(struct xenbus_driver *driver);

#endif
