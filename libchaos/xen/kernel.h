/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A kernel and its ramdisk. The kernel is read, decompressed and checked once, and kept for the
 * next guest. The ramdisk goes from its file straight into each guest.
 */
#ifndef XEN_KERNEL_H
#define XEN_KERNEL_H

#include <time.h>

#include "config/config.h"
#include "state/private_copy.h"
#include "base/host.h"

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

/* While an image is held, the same files and type give the same pointer. */
struct image {
	TAILQ_ENTRY(image) link;
	unsigned int holders; /* these two are under the host's images_lock */
	bool is_loading;
	enum config_type type;
	struct file_identity kernel_identity;
	struct file_identity ramdisk_identity; /* all zeros without one */
	struct snapshot kernel;
	int ramdisk; /* open only while the image is held, so that an idle one keeps no file */
	uint64_t kernel_end; /* how far into the guest's memory it reaches */
	bool speaks_noxs;
};

int image_files_open(struct image_files *files, const struct chaos_config *config,
		     struct chaos_error *error);
void image_files_close(struct image_files *files);

/* Hold the image of these files, if it can boot with this config. */
struct image *image_get(struct chaos_host *host, const struct image_files *files,
			const struct chaos_config *config, struct chaos_error *error);
/* Whether its ramdisk has been written to since, so that it can boot no more guests. */
bool image_is_stale(const struct image *image);
/* Into a buffer of the ramdisk's size. */
int image_read_ramdisk(const struct image *image, void *buffer, struct chaos_error *error);
/* These two take NULL. */
struct image *image_hold(struct chaos_host *host, struct image *image);
void image_release(struct chaos_host *host, struct image *image);
void image_forget_all(struct chaos_host *host);

#endif
