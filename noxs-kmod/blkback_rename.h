/* SPDX-License-Identifier: GPL-2.0-only */
/* Forced into each of blkback's files, ahead of its first line. */
#include "blkback_glue.h"

#include <linux/file.h>
#include <linux/module.h>
#include <linux/slab.h>

#define bdev_file_open_by_dev noxs_blkback_open
#define device_unregister noxs_device_unregister
#define fput __fput_sync
#define schedule_work noxs_blkback_schedule_work
#undef __xenbus_register_backend
#define __xenbus_register_backend noxs_blkback_register
#undef xenbus_unregister_driver
#define xenbus_unregister_driver noxs_blkback_unregister

/* The stock module owns the alias and the slab cache's name. */
#undef MODULE_ALIAS
#define MODULE_ALIAS(alias)
#undef kmem_cache_create
#define kmem_cache_create(name, ...) __kmem_cache_create("noxs_" name, __VA_ARGS__)

/*
 * A guest trips one of these with a ring that cannot be mapped. Nothing is amiss then, and a
 * warning would stop a host that has panic_on_warn.
 */
#undef WARN_ON
#define WARN_ON(condition) noxs_blkback_note(condition, __func__)

/* Kbuild makes this from blkback's common.h, whose guard then leaves the original out. */
#include "blkback_common.h"

/* blkback defines its own. */
#undef pr_fmt
