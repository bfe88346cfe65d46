// SPDX-License-Identifier: BSD-2-Clause
#include "state/record_config.h"

#include "state/lease.h"

static struct chaos_config *parse(const char *text, struct chaos_error *error)
{
	if (text)
		return config_parse(text, "its record", NULL, error);
	error_errno(error, "cannot read its record");
	return NULL;
}

struct chaos_config *record_config(const struct record *record, struct chaos_error *error)
{
	cleanup_free char *text = record_read_config(record);

	return parse(text, error);
}

struct chaos_config *record_next_config(const struct record *record, struct chaos_error *error)
{
	cleanup_free char *text =
		record->facts.has_update ? record_read_update(record) : record_read_config(record);

	return parse(text, error);
}

int record_set_config(struct record *record, const struct chaos_config *config,
		      struct chaos_error *error)
{
	cleanup_free char *text = config_format(config, error);

	if (!text)
		return -1;
	return record_save(record, text) ? record_failed(error) : 0;
}

int record_open_failed(struct chaos_error *error)
{
	if (errno == ETIMEDOUT)
		return error_set(error, CHAOS_ERROR_TIMEOUT,
				 "another command has been busy with the guest for %d s",
				 RECORD_PATIENCE_MS / 1000);
	return error_errno(error, "cannot read a record in %s", RUN_FOLDER);
}

int record_lease_failed(struct chaos_error *error)
{
	if (errno == ESRCH)
		return error_set(error, CHAOS_ERROR_ENDED, "the guest was destroyed meanwhile");
	if (errno == ECANCELED)
		return error_set(error, CHAOS_ERROR_CANCELLED, "cancelled by another command");
	return record_open_failed(error);
}

int record_explain(const struct record *record, struct chaos_error *error)
{
	if (lease_check(record) && (errno == ESRCH || errno == ECANCELED))
		record_lease_failed(error);
	return -1;
}

int record_failed(struct chaos_error *error)
{
	return error_errno(error, "cannot write a record in %s", RUN_FOLDER);
}
