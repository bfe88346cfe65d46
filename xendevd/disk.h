/* SPDX-License-Identifier: BSD-2-Clause */
/* What vbd.c makes a guest's block device with. */
#ifndef XENDEVD_DISK_H
#define XENDEVD_DISK_H

#include <linux/loop.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "device/layer_base.h"
#include "hotplug.h"

/* Of an open block device, or 0. */
static inline dev_t device_number(int device)
{
	struct stat status;

	return device < 0 || fstat(device, &status) ? 0 : status.st_rdev;
}

/* loop.c: making a block device of a file. */

/* It starts the lo_file_name of each of ours, which 59-chaos.rules keeps udev away from. */
#define LOOP_LABEL "chaos:"

/*
 * Return an open loop device on the file, unless another's lock on it
 * rules this use out. The device goes when the last who has it open closes it.
 */
int loop_attach(const char *path, bool writable, struct chaos_error *error);
/* Set up a free loop device, and return it open. */
int loop_configure(const struct loop_config *config, struct chaos_error *error);

/* layer.c: a copy-on-write layer above a file that must not change, on the device mapper. */

/*
 * Return the open device. It goes, with all that was written to it, at its last close. If the base
 * is a layer itself, the new one starts as that is now, or as this snapshot of it unless that is
 * -1. With a `token`, its files get names in that guest's folder.
 */
int layer_attach(const char *base, int snapshot, struct noxs_ioc_device user, const char *token,
		 struct chaos_error *error);
/* Set the layer in a guest's folder up again, as the one that is kept for it. */
int layer_recover(const char *token, struct chaos_error *error);
/* Whether a "physical-device" is a layer that was made for this user. */
bool layer_serves(struct noxs_ioc_device user, const char *physical_device);
/* Before the first attach: take over the last xendevd's layers and limits, and remove unfinished
 * ones. */
void layers_start(void);

/* recovery.c: the containers that an earlier boot has left. */

/* Give each a record again. No layer may be made meanwhile. */
void containers_recover(int run);

/* layer_files.c: the names of a layer that outlasts the host. */

/* The place of a layer's files in its guest's folder. Without a token they have no names. */
struct layer_place {
	const char *token;
	uint32_t disk;
};

struct short_text layer_file(struct layer_place place, const char *part);
struct layer_place layer_written_by(const char *token);
/* These take and give only its id, its size and whether it has a base. */
int layer_note_thin(struct layer_place place, const struct thin *thin);
bool layer_read_thin(struct layer_place place, struct thin *thin, bool *has_base);
/* Link the files of the layer that it is a snapshot of. */
int layer_share_files(struct layer_place to, const struct thin *origin);

/* layer_pool.c: the room that layers write to. */

/* Return a new pool, open, which has a layer with the id 0. `map` may be NULL. */
int layer_pool_make(int control, const char *name, uint64_t disk_size, const struct hole_map *map,
		    struct layer_place place, struct chaos_error *error);
/* Return the pool that has these files, open, and set it up unless another of its layers has. */
int layer_pool_recover(int control, struct layer_place place, struct chaos_error *error);
bool layer_pool_is_low(int control, const char *name);
/* Make room for more blocks, or for one more layer. These return -1 with errno. */
int layer_pool_grow(const struct thin_pool *pool);
int layer_pool_admit(const struct thin_pool *pool);

/* limit.c: a limit on the requests and the bytes that a disk takes in a second. */

struct limit {
	uint32_t iops, bps; /* or 0 */
	bool is_writable;
	bool is_shared; /* a block device that other guests may read too */
};

/* Return an open device that stands for this one. It goes at its last close. */
int limit_attach(int device, const struct limit *limit, struct noxs_ioc_device user,
		 struct chaos_error *error);
/* So that a host with none never looks for one. */
bool limits_may_exist(void);
void limits_note_one(void);

/*
 * sharing.c: one writer or many readers. The stock blkback claims nothing, so what its guests
 * use, xl's among them, is found in sysfs.
 */

/* These fail with CHAOS_ERROR_EXISTS if a present use rules this one out. */
int sharing_check_device(const char *path, bool writable, struct chaos_error *error);
int sharing_check_file(const char *path, bool writable, struct chaos_error *error);
/*
 * Whether the back end with this name still has the block device or, if that one was among
 * readers, any other does.
 */
bool sharing_has_user(dev_t device, const char *backend, bool is_shared);

/* Visit each guest whose back end on this bus has the file or the block device open. */
int sharing_visit(const struct stat *disk, const char *bus, block_visitor *visit, void *context);

/*
 * claim.c: the stock blkback does not claim its block device, so Dom0 could mount it under the
 * guest. Only one thread at a time may call these.
 */

/* For the stock back end with this name. It fails with CHAOS_ERROR_EXISTS if another has one. */
int claim_take(const char *path, const char *backend, bool writable, struct chaos_error *error);
/* Drop the claims whose guests have gone. Returns -1 if one may be left. */
int claim_sweep(void);
/* The same, and have the readers of this device make way for another, who then claims for all. */
void claim_make_way(dev_t device, bool writable);

#endif
