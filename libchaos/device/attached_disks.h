/* SPDX-License-Identifier: BSD-2-Clause */
/* The disks of a guest that is saved or migrated, and keeping a host's cache from hiding a write.
 */
#ifndef DEVICE_ATTACHED_DISKS_H
#define DEVICE_ATTACHED_DISKS_H

#include "format/files.h"
#include "state/record.h"

/* A guest's writable disks that are not private: its files, whatever their paths mean by now. */
struct attached_disks {
	uint32_t count;
	struct attached_disk {
		const struct config_disk *config;
		int fd; /* for reading */
		dev_t served; /* the back end's block device, or 0 if it has none */
	} disks[CONFIG_DISKS_MAX];
};

/*
 * Start from zeros, and close them even after a failure. A disk that has been renamed gets its new
 * path in the config, and one that has none left is refused.
 */
int disks_open(struct attached_disks *attached, const struct record_facts *guest,
	       struct chaos_config *config, struct chaos_error *error);
void disks_close(struct attached_disks *attached);
/* Flush and close those that a script is about to take down, which it cannot while they are open.
 */
void disks_leave_to_scripts(struct attached_disks *attached);
/* The same for one, which may also be read-only. After a success, close its descriptor. */
int disk_open_attached(struct attached_disk *attached, const struct record_facts *guest,
		       struct config_disk *disk, struct chaos_error *error);

/* Write out what this host has cached of them. This works after the guest has gone, too. */
int disks_flush(const struct attached_disks *attached, struct chaos_error *error);
/* Wait for the writes that a guest had begun when it suspended. */
int disks_settle(const struct attached_disks *attached, struct chaos_error *error);

/* On the destination: forget what was read while the source could still write. */
void disks_forget(const struct files *files);

/* Open for reading the block device that an attached disk's back end serves. */
int disk_open_served(const struct record_facts *guest, const struct config_disk *disk,
		     struct chaos_error *error);

/* Open for reading a disk that is open with O_PATH. -1 with errno. */
int disk_reopen(int pin);

#endif
