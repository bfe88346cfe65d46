/* SPDX-License-Identifier: BSD-2-Clause */
/* What the agent is told of a command: KEY=VALUE, each with a NUL. See noxs_agent.h. */
#ifndef FORMAT_RECORDS_H
#define FORMAT_RECORDS_H

#include "config/resolve.h"

static inline void records_add(struct output *out, const char *key, const char *value)
{
	if (!value)
		return;
	output_text(out, key);
	output_text(out, "=");
	output_bytes(out, value, strlen(value) + 1);
}

static inline void records_add_flag(struct output *out, const char *flag, bool is_set)
{
	records_add(out, "flag", is_set ? flag : NULL);
}

static inline int records_check(const struct output *out, size_t most, struct chaos_error *error)
{
	if (!out->text)
		return error_no_memory(error);
	if (out->length <= most)
		return 0;
	return error_invalid(error, "the command and its environment are past the limit of %zu KiB",
			     most / 1024);
}

#endif
