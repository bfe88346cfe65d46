/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The folder of container images. Each is a folder that is named by its id, and each name is a
 * link to one. Whoever reads an image holds a shared flock on its folder. Whoever adds or removes
 * an image or a name holds the store, which is an exclusive flock on the folder of them all.
 */
#ifndef STATE_IMAGE_STORE_H
#define STATE_IMAGE_STORE_H

#include "base/vector.h"
#include "config/image_name.h"
#include "format/image.h"
#include "state/folders.h"

#define IMAGE_FOLDER STATE_FOLDER "/images"

/* By a name, or else by an id or a start that only one id has. */
int image_store_find(const char *name, char id[IMAGE_ID_SIZE], struct chaos_error *error);
/* Open an image's folder, locked against its removal. It refuses a format that it does not know. */
int image_store_hold(const char *id, struct chaos_error *error);
/* Open it with this operation of flock(), whatever is in it. Returns -1 with errno. */
int image_store_open(const char *id, int lock);
int image_store_check_format(int folder, const char *id, struct chaos_error *error);

/* Hold the store until unlock_folder(), and clear away what a killed process left in it. */
int image_store_lock(struct chaos_error *error);
#define cleanup_lock cleanup(unlock_folder)

struct image_link {
	char id[IMAGE_ID_SIZE];
	char name[IMAGE_NAME_SIZE]; /* in full, or empty */
};

/* Add each image with an empty name, followed by each of its names in order. */
int image_store_list(struct vector *links, struct chaos_error *error);

/* These need the store, and take names in full. Naming moves a name that is taken. */
int image_store_name(int store, const char *name, const char *id, struct chaos_error *error);
int image_store_unname(int store, const char *name, struct chaos_error *error);
/* For an image that has no name, and that the caller has opened with LOCK_EX. */
int image_store_remove(int store, const char *id, struct chaos_error *error);

/* An image in the making, in a folder that only root may enter. */
struct image_draft {
	int folder;
	char interim[INTERIM_SIZE]; /* empty once it has its id */
};

/* Close it whether or not this fails. */
int image_draft_open(struct image_draft *draft, struct chaos_error *error);
/* Once the image's other files are there. */
int image_draft_finish(const struct image_draft *draft, struct chaos_error *error);
/* It does nothing if the store has that image already. */
int image_draft_commit(struct image_draft *draft, int store, const char *id,
		       struct chaos_error *error);
/* Without a commit nothing is left. */
void image_draft_close(struct image_draft *draft);

#endif
