/* SPDX-License-Identifier: BSD-2-Clause */
/* What a baked image says of itself: its guest, and the size and digest of each other file. */
#ifndef STATE_MANIFEST_H
#define STATE_MANIFEST_H

#include "format/baked.h"
#include "format/stream.h"
#include "state/baked_store.h"

/* Fill in the first two and zero the rest. Release it also after a failure. */
struct baked {
	const char *name;
	int folder; /* borrowed */

	struct save_guest guest;
	struct chaos_config *config; /* as it was baked, with the disks that it came from */
	uint64_t baked_ns;
	struct baked_file files[BAKED_FIRST_DISK + CONFIG_DISKS_MAX];
	uint64_t id; /* the manifest's last checksum, which stands for the whole image */
};

extern const struct stream_format baked_format, baked_export_format;

uint32_t baked_file_count(const struct baked *baked);
struct short_text baked_file_name(const struct baked *baked, uint32_t file);
int baked_file_open(const struct baked *baked, uint32_t file, struct chaos_error *error);
/* Put the image's name before the message. Returns -1. */
int baked_failed(const struct baked *baked, struct chaos_error *error);

/* The manifest's records, which also start an export. */
int manifest_get(struct baked *baked, struct stream *stream, struct chaos_error *error);
int manifest_put(const struct baked *baked, struct stream *stream, struct chaos_error *error);

int manifest_read(struct baked *baked, struct chaos_error *error);
int manifest_write(struct baked *baked, const struct draft *draft, struct chaos_error *error);
void manifest_release(struct baked *baked);

#define cleanup_baked cleanup(manifest_release)

/* verify.c. `run` is the host's, or -1 to keep no note. Messages do not name the image. */
int verify_image(int run, const struct baked *baked, struct chaos_error *error);

/* For a new image: fill in its files from what they hold. */
int verify_measure(struct baked *baked, struct chaos_error *error);
/* Note that it is whole as it stands, or drop that note. */
void verify_vouch(int run, const struct baked *baked);
void verify_forget(int run, const char *name);

#endif
