/* SPDX-License-Identifier: BSD-2-Clause */
/* A container's layer as a file, which outlasts the host. chaos-guests gives its guests these. */
#ifndef STATE_LAYER_FILE_H
#define STATE_LAYER_FILE_H

#include "state/container_config.h"

#define LAYER_FILE_FOLDER STATE_FOLDER "/containers"

/* Its path, if the config's kept layer is in that folder, or else NULL. */
const char *layer_file_of(const struct chaos_config *config);
bool layer_file_is_missing(const struct chaos_config *config);
/* It stays while the host shuts down, when chaos-guests holds the folder's lock. */
void layer_file_remove(const struct chaos_config *config);

#endif
