/* SPDX-License-Identifier: BSD-2-Clause */
/* The host's facts, as chaos_info_read() gives them. */
#ifndef XEN_INFO_H
#define XEN_INFO_H

#include <stdbool.h>

#include "base/host.h"

#define FACTS_MAX 48

struct chaos_info {
	struct fact {
		const char *name;
		char *text;
		int64_t number; /* or -1 */
	} facts[FACTS_MAX];
	uint32_t count;
	bool is_short; /* of memory */
};

struct chaos_info *info_read(struct chaos_host *host, struct chaos_error *error);
void info_free(struct chaos_info *info);

#endif
