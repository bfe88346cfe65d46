/* SPDX-License-Identifier: BSD-2-Clause */
/* The empty file systems of containers: a base's layer, and named volumes. */
#ifndef STATE_VOLUMES_H
#define STATE_VOLUMES_H

#include "state/container_config.h"

/* Hold the folder of volumes, which those below need, until it is closed. It waits for others. */
int volumes_lock(struct chaos_error *error);
/* Make it, unless it is there. */
int volume_make(int folder, const char *name, struct chaos_error *error);
/* The same for a path in LAYER_FILE_FOLDER. */
int layer_make_file(int folder, const char *path, uint32_t mib, struct chaos_error *error);
/* Returns a file without a name, with these records as NOXS_CONTAINER_SETTINGS. */
int layer_make(int folder, uint32_t mib, const struct output *settings, struct chaos_error *error);

#endif
