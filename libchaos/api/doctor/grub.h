/* SPDX-License-Identifier: BSD-2-Clause */
/* The entry that GRUB will boot, from a menu that grub-mkconfig wrote. No tool of GRUB's says. */
#ifndef API_DOCTOR_GRUB_H
#define API_DOCTOR_GRUB_H

#include <limits.h>

struct grub_entry {
	char title[256];
	/* The files' names, without their folders. All three are empty if it boots no Xen. */
	char xen[NAME_MAX + 1];
	char kernel[NAME_MAX + 1];
	char options[1024]; /* Xen's, each after a space */
};

/* `folder` holds grub.cfg and grubenv. -1 with errno, which is ENODATA for an empty menu. */
int grub_default_entry(struct grub_entry *entry, const char *folder);

#endif
