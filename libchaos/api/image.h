/* SPDX-License-Identifier: BSD-2-Clause */
/* What the calls on container images share. */
#ifndef API_IMAGE_H
#define API_IMAGE_H

#include "state/image_store.h"

/* With the store held: remove each image that has no name, unless it is in use. */
void image_sweep(struct chaos_host *host, int store);

#endif
