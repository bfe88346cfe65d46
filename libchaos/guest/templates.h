/* SPDX-License-Identifier: BSD-2-Clause */
/* The templates of baked images as a cache. One is idle unless a guest or a shell shares it. */
#ifndef GUEST_TEMPLATES_H
#define GUEST_TEMPLATES_H

#include "base/host.h"
#include "base/system.h"

/* How long an idle one is kept. */
#define TEMPLATE_IDLE_MS 600000

/* What the keys of an image's templates start with. */
struct short_text templates_prefix(int image);

struct template_pages {
	uint64_t idle, all;
};

struct template_pages templates_survey(struct chaos_host *host);

/* Destroy those that have been idle this long. */
void templates_expire(struct chaos_host *host, int64_t idle_ms);
/* Destroy the one that has been idle longest. Returns whether there was one. */
bool templates_yield(struct chaos_host *host);
/* Destroy those of an image, by its open folder. What guests share of them stays. */
void templates_drop(struct chaos_host *host, int image);

#endif
