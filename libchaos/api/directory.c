// SPDX-License-Identifier: BSD-2-Clause
/* Giving a running guest one more shared directory. Its server ends with the guest. */
#include "api/guest.h"
#include "device/share.h"
#include "state/record_config.h"

static int add(const struct devices *all, struct record *record, const char *tag, const char *path,
	       bool is_writable, struct chaos_error *error)
{
	static const enum device_step steps[] = { DEVICE_OPEN, DEVICE_CHECK, DEVICE_ATTACH,
						  DEVICE_STEPS };

	if (!record->facts.is_container)
		return error_unsupported(error, "only a container can be given a directory");
	if (config_add_share(all->config, tag, path, is_writable, error) ||
	    shares_check_others(all->config, error) ||
	    device_do_last(all, &share_class, steps, error))
		return -1;
	return config_make_absolute(all->config, error) ?:
		       record_set_config(record, all->config, error);
}

int chaos_guest_add_directory(const struct chaos_guest *guest, const char *tag, const char *path,
			      unsigned int flags, struct chaos_error *error)
{
	cleanup_record struct record record = RECORD_CLOSED;
	cleanup_config struct chaos_config *config = NULL;
	cleanup_files struct files files = { 0 };

	if (flags & ~CHAOS_DIRECTORY_WRITABLE)
		return error_invalid(error, "unknown directory flags %#x", flags);
	config = guest_open_config(guest, &record, error);
	if (!config)
		return -1;
	return guest_blame(
		guest,
		add(&(struct devices){ guest->host, config, &files, .guest = &record.facts },
		    &record, tag, path, flags, error),
		error);
}
