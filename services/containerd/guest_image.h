/* SPDX-License-Identifier: BSD-2-Clause */
/* The image that each of the shim's guests runs: chaos-pod and this host's crun. */
#ifndef SHIM_GUEST_IMAGE_H
#define SHIM_GUEST_IMAGE_H

#include "shim.h"

#define GUEST_IMAGE "chaos-pod"
#define GUEST_PROGRAM "/chaos-pod"

/* Make it, unless it is there and none of its files has changed since. */
int guest_image_provide(struct chaos_host *host, struct chaos_error *error);

#endif
