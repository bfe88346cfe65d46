/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Holding an image's files to its manifest. They may be large, so that is done once in each
 * boot of the host, and again whenever one has been written to or replaced.
 */
#ifndef STATE_VERIFY_H
#define STATE_VERIFY_H

#include "state/manifest.h"

/* `run` is the host's, or -1 to keep no note. Messages do not name the image. */
int verify_image(int run, const struct baked *baked, struct chaos_error *error);

/* For a new image: fill in its files from what they hold. */
int verify_measure(struct baked *baked, struct chaos_error *error);
/* Note that it is whole as it stands, or drop that note. */
void verify_vouch(int run, const struct baked *baked);
void verify_forget(int run, const char *name);

#endif
