// SPDX-License-Identifier: BSD-2-Clause
/* The table of where a guest's memory can come from. A migration's is in receive.c. */
#include <string.h>

#include "base/system.h"
#include "config/config.h"
#include "guest/start.h"

static const struct source *const sources[] = { &kernel_source, &bootloader_source, &baked_source,
						&saved_source };

const struct source *source_of(const struct chaos_config *config)
{
	if (config->baked)
		return &baked_source;
	return config->bootloader ? &bootloader_source : &kernel_source;
}

const struct source *source_named(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(sources); i++)
		if (!strcmp(sources[i]->name, name))
			return sources[i];
	return NULL;
}
