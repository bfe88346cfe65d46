/* SPDX-License-Identifier: BSD-2-Clause */
/* Xen's bitmaps of host CPUs, to and from text. `cpus` is one more than the host's highest. */
#ifndef CONFIG_CPUMAP_H
#define CONFIG_CPUMAP_H

#include "config/config.h"

/* As "0-2,5", "all" or "none". The caller frees it. NULL if memory runs out. */
char *cpumap_describe(const uint8_t *map, uint32_t cpus);
/* CPUs that the host lacks are dropped, and a set of only those is refused. */
int cpumap_parse(uint8_t *map, uint32_t cpus, const struct config_topology *topology,
		 const char *text, struct chaos_error *error);

#endif
