// SPDX-License-Identifier: BSD-2-Clause
/* What the probe can tell of a PV guest's start_info. */
#include "core/platform.h"
#include "probe.h"
#include "pv.h"

const struct probe_word platform_words[] = { { 0 } };

struct span platform_ramdisk(void)
{
	if (!start_info->mod_len)
		return (struct span){ 0 };
	return (struct span){ (const char *)start_info->mod_start, (int)start_info->mod_len };
}
