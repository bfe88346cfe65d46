// SPDX-License-Identifier: BSD-2-Clause
#include "config/faults.h"

#include <sys/param.h>

static void add(struct faults *faults, const struct chaos_error *fault)
{
	if (!faults->count++)
		faults->first = *fault;
	if (faults->report)
		faults->report(faults->context, fault);
}

int faults_note(struct faults *faults, const char *text, struct chaos_error *error)
{
	if (!faults || error->code == CHAOS_ERROR_NO_MEMORY)
		return -1;
	if (faults->count == CHAOS_CONFIG_FAULTS_MAX)
		return error_invalid(error, "%.400s: only the first %d faults are shown",
				     faults->origin, CHAOS_CONFIG_FAULTS_MAX);
	memcpy(faults->keys[faults->count], text, MIN(syntax_key_length(text), WORD_MAX));
	add(faults, error);
	return 0;
}

bool faults_touch(const struct faults *faults, const char *keys)
{
	for (unsigned int i = 0; faults && i < faults->count; i++)
		if (words_contain(keys, faults->keys[i]))
			return true;
	return false;
}

int faults_finish(struct faults *faults, const struct chaos_error *last, struct chaos_error *error)
{
	if (last)
		add(faults, last);
	if (!faults->count)
		return 0;
	if (faults->count > 1)
		return error_set(error, faults->first.code,
				 "%.900s (and more faults, which \"chaos config\" lists)",
				 faults->first.message);
	if (error)
		*error = faults->first;
	return -1;
}
