// SPDX-License-Identifier: BSD-2-Clause
#include "state/record_config.h"

#include <stdlib.h>

#include "base/error.h"

struct chaos_config *record_config(const struct record *record, struct chaos_error *error)
{
	char *text = record_read_config(record);
	struct chaos_config *config;

	if (!text) {
		error_errno(error, "cannot read its record");
		return NULL;
	}
	config = chaos_config_parse(text, "its record", NULL, error);
	free(text);
	return config;
}

int record_set_config(struct record *record, const struct chaos_config *config,
		      struct chaos_error *error)
{
	char *text = config_format(config, error);
	int result;

	if (!text)
		return -1;
	result = record_save(record, text) ? record_failed(error) : 0;
	free(text);
	return result;
}

int record_failed(struct chaos_error *error)
{
	return error_errno(error, "cannot write a record in %s", RUN_FOLDER);
}
