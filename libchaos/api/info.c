// SPDX-License-Identifier: BSD-2-Clause
/* The host's facts. */
#include <string.h>

#include "base/host.h"
#include "xen/machine.h"

struct chaos_info *chaos_info_read(struct chaos_host *host, struct chaos_error *error)
{
	return info_read(host, error);
}

void chaos_info_free(struct chaos_info *info)
{
	info_free(info);
}

const char *chaos_info_name(const struct chaos_info *info, uint32_t index)
{
	return index < info->count ? info->facts[index].name : NULL;
}

static const struct fact *find_fact(const struct chaos_info *info, const char *name)
{
	static const struct fact unknown = { .number = -1 };

	for (uint32_t i = 0; i < info->count; i++)
		if (!strcmp(info->facts[i].name, name))
			return &info->facts[i];
	return &unknown;
}

const char *chaos_info_text(const struct chaos_info *info, const char *name)
{
	return find_fact(info, name)->text;
}

int64_t chaos_info_number(const struct chaos_info *info, const char *name)
{
	return find_fact(info, name)->number;
}
