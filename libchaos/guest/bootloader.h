/* SPDX-License-Identifier: BSD-2-Clause */
/* Running a guest's bootloader, by way of chaos-bootloader, which confines it. */
#ifndef GUEST_BOOTLOADER_H
#define GUEST_BOOTLOADER_H

#include "format/message.h"

struct bootloader_job {
	const struct chaos_config *config;
	int disk; /* a block device, open for reading */
	/* Asked while it runs. To stop it, fill in the error and return -1. */
	int (*go_on)(void *context, struct chaos_error *error);
	void *context;
};

/* Whether it has a disk, and the programs are there. */
int bootloader_check(const struct chaos_config *config, struct chaos_error *error);

/*
 * The answer has FILE_KERNEL, perhaps FILE_RAMDISK, and the command line as TAG_TEXT. The guest
 * chose all three, but nobody else has the files any more.
 */
int bootloader_run(const struct bootloader_job *job, struct message *answer,
		   struct chaos_error *error);

#endif
