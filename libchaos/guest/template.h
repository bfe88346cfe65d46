/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A template is a domain that never runs, and holds a snapshot from which others get their memory.
 * Its record has the state of their vCPUs. One for a baked image is linked as templates/KEY, and
 * is kept while it is of use. Whoever fills a domain from it has a shared lock on its record.
 */
#ifndef GUEST_TEMPLATE_H
#define GUEST_TEMPLATE_H

#include "guest/start.h"
#include "state/manifest.h"

/* Where its state is to be written or read. Release the stream. */
int template_state(const struct record *record, struct stream *stream, struct chaos_error *error);

/*
 * Give a shell that has no memory that of the domain `holder`, and the state from `record`. It
 * shares the memory if its flavour says so.
 */
int template_fill(struct start *start, const struct record *record, uint32_t holder,
		  struct chaos_error *error);

/* Read an image into a shell that has no memory. */
int template_read_image(struct chaos_host *host, struct shell *shell, const struct baked *baked,
			struct chaos_error *error);
/*
 * Open the template for a start of this image, with a shared lock, and make it if there is none.
 * Each tenant has its own on each NUMA node, and copies that share nothing have another.
 */
int template_open(struct start *start, const struct baked *baked, struct record *record,
		  struct chaos_error *error);

#endif
