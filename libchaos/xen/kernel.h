/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A kernel and its ramdisk. The kernel is read, decompressed and checked once, and kept for the
 * next guest. The ramdisk goes from its file straight into each guest.
 */
#ifndef XEN_KERNEL_H
#define XEN_KERNEL_H

#include <sys/queue.h>

#include "base/host.h"
#include "format/files.h"
#include "state/private_copy.h"

#define KERNEL_MAX_MIB 256 /* also after decompression */
#define RAMDISK_MAX_MIB 1024

/* Replacing a file or writing to it changes its identity. */
struct file_identity {
	dev_t device;
	ino_t inode;
	off_t size;
	struct timespec modified;
	struct timespec changed;
};

/* While a kernel is held, the same files and type give the same pointer. */
struct kernel {
	TAILQ_ENTRY(kernel) link;
	unsigned int holders; /* these two are under the cache's lock */
	bool is_loading;
	bool is_single_use; /* its only holder may set this, so that it is not kept */
	enum config_type type;
	struct file_identity kernel_identity;
	struct file_identity ramdisk_identity; /* all zeros without one */
	struct private_copy file;
	int ramdisk; /* open only while the kernel is held, so that an idle one keeps no file */
	uint64_t end; /* how far into the guest's memory it reaches */
	bool speaks_noxs;
};

struct kernel_cache *kernel_cache_new(void);
void kernel_cache_free(struct kernel_cache *cache);

/* Hold the kernel of these files, if it can boot with this config. */
struct kernel *kernel_get(struct chaos_host *host, const struct files *files,
			  const struct chaos_config *config, struct chaos_error *error);
/* Whether its ramdisk has been written to since, so that it can boot no more guests. */
bool kernel_is_stale(const struct kernel *kernel);
/* Into a buffer of the ramdisk's size. */
int kernel_read_ramdisk(const struct kernel *kernel, void *buffer, struct chaos_error *error);
/* These two take NULL. */
struct kernel *kernel_hold(struct chaos_host *host, struct kernel *kernel);
void kernel_release(struct chaos_host *host, struct kernel *kernel);

#endif
