/* SPDX-License-Identifier: BSD-2-Clause */
/* A kernel and its ramdisk: read, decompressed and checked once, and kept for the next guest. */
#ifndef DOMAIN_IMAGE_H
#define DOMAIN_IMAGE_H

#include <time.h>

#include "config/config.h"
#include "host.h"

#define IMAGE_KERNEL_MAX_MIB 256 /* also after decompression */
#define IMAGE_RAMDISK_MAX_MIB 1024

/*
 * Open files, or -1. They are what a client passes to chaosd. A copy has its baked image's
 * folder as the first, and its user data as the second.
 */
struct image_files {
	int kernel;
	int ramdisk;
};

/* Replacing a file or writing to it changes its identity. */
struct file_identity {
	dev_t device;
	ino_t inode;
	off_t size;
	struct timespec modified;
	struct timespec changed;
};

struct image_part {
	struct file_identity identity;
	void *bytes;
	size_t size;
};

/* While an image is held, the same files and type give the same pointer. */
struct image {
	TAILQ_ENTRY(image) link;
	unsigned int holders; /* under the host's images_lock */
	enum config_type type;
	struct image_part kernel;
	struct image_part ramdisk;
	uint64_t kernel_end; /* how far into the guest's memory it reaches */
	bool speaks_noxs;
};

int image_files_open(struct image_files *files, const struct chaos_config *config,
		     struct chaos_error *error);
void image_files_close(struct image_files *files);

/* Hold the image of these files, if it can boot with this config. */
struct image *image_get(struct chaos_host *host, const struct image_files *files,
			const struct chaos_config *config, struct chaos_error *error);
struct image *image_hold(struct chaos_host *host, struct image *image);
/* Takes NULL. */
void image_release(struct chaos_host *host, struct image *image);
void image_forget_all(struct chaos_host *host);

#endif
