/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The folder of baked images. Each is a folder in it, which gets its name only when it is whole
 * and loses it before it is emptied. Whoever reads an image holds a shared flock on its folder.
 */
#ifndef STATE_BAKED_STORE_H
#define STATE_BAKED_STORE_H

#include "base/cleanup.h"
#include "state/folders.h"

#define BAKED_FOLDER STATE_FOLDER "/baked"

/* Open that folder, making it if need be, and clear away what a killed process left in it. */
int baked_store_open(struct chaos_error *error);

/* Open an image's folder, locked against its removal. */
int baked_store_hold(const char *name, struct chaos_error *error);
/* The same for its removal, which is refused while another process holds it. */
int baked_store_hold_alone(const char *name, struct chaos_error *error);
int baked_store_remove(const char *name, int folder, struct chaos_error *error);
/* Whether an open file is one of an image that has its name. */
bool baked_store_has_file(int fd);

/* An image in the making. */
struct draft {
	int parent;
	int folder;
	char interim[INTERIM_SIZE]; /* empty once it has its name */
};

/* Close it whether or not this fails. It refuses a name that is bad or taken. */
int draft_open(struct draft *draft, const char *name, struct chaos_error *error);
/* Returns a new file in it, open for writing. Only its owner can read it. */
int draft_add(const struct draft *draft, const char *file, struct chaos_error *error);
int draft_commit(struct draft *draft, const char *name, struct chaos_error *error);
/* Without a commit nothing is left. */
void draft_close(struct draft *draft);

#define cleanup_draft cleanup(draft_close)

#endif
