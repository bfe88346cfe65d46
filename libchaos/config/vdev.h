/* SPDX-License-Identifier: BSD-2-Clause */
/* The names of a guest's disks. */
#ifndef CONFIG_VDEV_H
#define CONFIG_VDEV_H

/* The block protocol's number for a name such as "xvda1", "hdc", "d0p1" or "51712", or -1. */
int vdev_number(const char *name);

#endif
