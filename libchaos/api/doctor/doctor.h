/* SPDX-License-Identifier: BSD-2-Clause */
/* The checks of a host. Each area has a file, and doctor.c has the table of them all. */
#ifndef API_DOCTOR_DOCTOR_H
#define API_DOCTOR_DOCTOR_H

#include <limits.h>

#include "base/cleanup.h"
#include "base/host.h"
#include "base/vector.h"

#define ok(checkup, subject, ...) \
	findings_add(checkup, CHAOS_VERDICT_OK, subject, NULL, __VA_ARGS__)
#define note(checkup, ...) findings_add(checkup, CHAOS_VERDICT_NOTE, __VA_ARGS__)
#define fault(checkup, ...) findings_add(checkup, CHAOS_VERDICT_FAULT, __VA_ARGS__)
#define fault_or_note(checkup, is_fault, ...) \
	findings_add(checkup, (is_fault) ? CHAOS_VERDICT_FAULT : CHAOS_VERDICT_NOTE, __VA_ARGS__)

#define INSTALL_KERNEL "apt install --reinstall linux-image-$(uname -r)"

/* What earlier checks have found, and later ones may need. */
enum {
	FOUND_ROOT = 1 << 0,
	FOUND_DOM0 = 1 << 1,
	FOUND_PRIVCMD = 1 << 2,
	FOUND_HOST = 1 << 3, /* it is open, and Xen answers */
	FOUND_XENSTORE = 1 << 4,
};

struct checkup {
	struct vector findings; /* of pointers */
	bool is_short; /* of memory */
	unsigned int found;
	struct chaos_host *host; /* or NULL */
};

/* findings.c. The subject is not copied. The remedy is dropped if the verdict is OK. */
__attribute__((format(printf, 5, 6))) void findings_add(struct checkup *checkup,
							enum chaos_verdict verdict,
							const char *subject, const char *remedy,
							const char *format, ...);

/* xen.c */
void doctor_check_dom0(struct checkup *checkup);
void doctor_check_root(struct checkup *checkup);
void doctor_check_drivers(struct checkup *checkup);
void doctor_check_host(struct checkup *checkup);

/* stores.c */
void doctor_check_stores(struct checkup *checkup);
void doctor_check_xenbus(struct checkup *checkup);

/* devices.c */
void doctor_check_daemons(struct checkup *checkup);
void doctor_check_loop(struct checkup *checkup);
void doctor_check_bridge(struct checkup *checkup);
void doctor_check_vifs(struct checkup *checkup);

/* networks.c */
void doctor_check_networks(struct checkup *checkup);

/* room.c */
void doctor_check_memory(struct checkup *checkup);
void doctor_check_space(struct checkup *checkup);

/* density.c, boot.c */
void doctor_check_density(struct checkup *checkup);
void doctor_check_next_boot(struct checkup *checkup);

/* modules.c */
/* For a module that the kernel or udev loads when it is first needed. */
void doctor_check_module(struct checkup *checkup, const char *module, const char *users,
			 const char *install);
/* Report that a kernel lacks the noxs modules, and why. NULL is the running release. */
void doctor_report_no_modules(struct checkup *checkup, const char *subject, const char *release,
			      bool is_fault);

/* grub.c */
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
