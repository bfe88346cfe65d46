/* SPDX-License-Identifier: BSD-2-Clause */
/* Block devices, by their numbers. */
#ifndef BASE_BLOCK_H
#define BASE_BLOCK_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/types.h>

#include "base/error.h"

#define XEN_BACKEND_BUS "xen-backend"

/* "MAJOR:MINOR", or 0. */
dev_t block_parse_number(const char *text, int base);
/* The kernel's name for it, as in /sys/class/block. These two return -1 with errno. */
int block_name(dev_t device, char name[NAME_MAX + 1]);
int block_open(dev_t device, int flags);
bool block_is_being_written(dev_t device);
/* Whether two are the same, or one is a partition of the other. */
bool block_overlap(dev_t one, dev_t other);
/* Whether it is this block device, overlaps it, or is a loop on this file. */
bool block_serves(dev_t device, const struct stat *disk);
/*
 * Linux refuses a lease of F_RDLCK on a disk's file that is open for writing, and of F_WRLCK on one
 * that is open at all. One that it grants lasts until the descriptor is closed.
 */
bool refuses_lease(int fd, int lease);

/*
 * A guest's disk with a limit is served through a device of the device mapper. Its name has the
 * domain's id, the disk's id, the number of the device that it stands for, and a UUID.
 */
#define LIMIT_MODULE "dm-chaos-limit"
#define LIMIT_PREFIX "chaos-limit-"
#define LIMIT_DOMAIN_FORMAT LIMIT_PREFIX "%u-"
#define LIMIT_USER_FORMAT LIMIT_DOMAIN_FORMAT "%u-"
#define LIMIT_NAME_FORMAT LIMIT_USER_FORMAT "%u:%u-%s"

/* Whether it is of the device mapper, with a name that starts so. */
bool block_is_mapped_as(dev_t device, const char *start);
/* The device that a limit stands for. Any other stands for itself. */
dev_t block_past_limit(dev_t device);
/* The kernel removes limits a moment after their back ends. Wait for those whose names start so. */
void block_await_limits(const char *start);
/* For a host without LIMIT_MODULE. */
int block_refuse_limits(struct chaos_error *error);

typedef void block_visitor(const char *bus, uint32_t domid, bool writes, void *context);

/* A search for the guests whose back ends on a bus have a file or a block device open. */
struct block_users {
	const struct stat *disk;
	const char *bus;
	bool past_limits; /* which takes longer */
	block_visitor *visit;
	void *context;
};

/* Look at the one back end with this name, or at all. The second returns -1 with errno. */
void block_visit_user(const char *backend, void *users);
int block_visit_users(struct block_users *users);

#endif
