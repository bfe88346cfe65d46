// SPDX-License-Identifier: BSD-2-Clause
/* Listing the baked images. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/cleanup.h"
#include "base/error.h"
#include "base/host.h"
#include "base/system.h"
#include "base/vector.h"
#include "config/config.h"
#include "state/manifest.h"

struct chaos_baked {
	struct baked image;
	char name[CONFIG_BAKED_MAX + 1];
	struct chaos_error failure;
	uint64_t bytes;
};

struct listing {
	struct vector images;
	bool has_failed;
};

static void count_bytes(const char *name, void *context)
{
	struct chaos_baked *baked = context;
	struct stat status;

	if (!fstatat(baked->image.folder, name, &status, AT_SYMLINK_NOFOLLOW))
		baked->bytes += status.st_blocks * 512ULL;
}

static void describe(struct chaos_baked *baked, const char *name, int folder)
{
	struct baked *image = &baked->image;

	memcpy(baked->name, name, strlen(name) + 1);
	image->name = baked->name;
	image->folder = folder;
	folder_visit(folder, ".", count_bytes, baked);
	if (manifest_read(image, &baked->failure))
		manifest_release(image);
	else
		image->config->store = image->guest.store == CHAOS_STORE_NOXS ?
					       CONFIG_STORE_NOXS :
					       CONFIG_STORE_XENSTORE;
}

/* What is no folder, has no image's name or has just gone is left out. */
static void add(const char *name, void *context)
{
	struct listing *listing = context;
	cleanup_close int folder =
		strcmp(name, "lost+found") != 0 ? baked_store_hold(name, NULL) : -1;
	struct chaos_baked *baked = folder < 0 ? NULL : allocate(sizeof(*baked), NULL);

	if (baked && vector_add(&listing->images, &baked, sizeof(void *)))
		free(take_pointer(baked));
	if (baked)
		describe(baked, name, folder);
	listing->has_failed |= folder >= 0 && !baked;
}

static int by_name(const void *left, const void *right)
{
	const struct chaos_baked *const *a = left, *const *b = right;

	return strcmp((*a)->name, (*b)->name);
}

struct chaos_baked **chaos_baked_list(struct chaos_host *host, struct chaos_error *error)
{
	cleanup_close int parent = baked_store_open(error);
	struct listing listing = { 0 };

	(void)host;
	if (parent < 0)
		return NULL;
	if (!folder_visit(parent, ".", add, &listing) && !listing.has_failed) {
		if (!listing.images.count)
			return allocate(sizeof(void *), error);
		qsort(listing.images.items, listing.images.count, sizeof(void *), by_name);
		return listing.images.items;
	}
	errno = listing.has_failed ? ENOMEM : errno;
	error_errno(error, "cannot list " BAKED_FOLDER);
	chaos_baked_list_free(listing.images.items);
	return NULL;
}

void chaos_baked_list_free(struct chaos_baked **images)
{
	for (size_t i = 0; images && images[i]; i++) {
		manifest_release(&images[i]->image);
		free(images[i]);
	}
	free(images);
}

const char *chaos_baked_name(const struct chaos_baked *baked)
{
	return baked->name;
}

const struct chaos_config *chaos_baked_config(const struct chaos_baked *baked)
{
	return baked->image.config;
}

const char *chaos_baked_failure(const struct chaos_baked *baked)
{
	return baked->image.config ? NULL : baked->failure.message;
}

uint64_t chaos_baked_time_ns(const struct chaos_baked *baked)
{
	return baked->image.config ? baked->image.baked_ns : 0;
}

uint64_t chaos_baked_bytes(const struct chaos_baked *baked)
{
	return baked->bytes;
}
