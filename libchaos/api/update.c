// SPDX-License-Identifier: BSD-2-Clause
/* Giving a guest the config that it is to restart with. */
#include <string.h>

#include "api/guest.h"
#include "base/error.h"
#include "device/layer.h"
#include "state/copy_config.h"
#include "state/record_config.h"

struct chaos_config *guest_new_config(const struct chaos_guest *guest,
				      const struct chaos_config *config, struct chaos_error *error)
{
	cleanup_config struct chaos_config *old = chaos_guest_config(guest, error);
	cleanup_config struct chaos_config *new = NULL;

	/* A copy's file leaves out the sizes and the vifs that its image gives it. */
	if (old)
		new = config->baked && !config->image ? copy_config(config, false, error) :
							config_copy_absolute(config, error);
	if (!new || config_inherit(new, old, error))
		return NULL;
	if (strcmp(new->name, old->name) != 0)
		error_invalid(error, "the config names it \"%s\" (rename the guest first)",
			      new->name);
	else if (strcmp(new->uuid, old->uuid) != 0)
		error_invalid(error, "the config has another uuid, and a guest keeps its own");
	else
		return take_pointer(new);
	guest_blame(guest, true, error);
	return NULL;
}

/* Now is when somebody is there to hear that the guest would not come back. */
static int check_start(struct chaos_host *host, const struct chaos_config *config,
		       struct chaos_error *error)
{
	struct chaos_dry_run *run = chaos_dry_run_open(host, error);
	int result = run ? chaos_dry_run_create(run, config, "the config", error) : -1;

	chaos_dry_run_close(run);
	return result;
}

/* A restart hands a fork's layers on, which no dry run could. */
static int check_update(const struct chaos_guest *guest, const struct chaos_config *update,
			struct chaos_error *error)
{
	cleanup_config struct chaos_config *old = chaos_guest_config(guest, error);
	cleanup_config struct chaos_config *rest = old ? config_copy(update, error) : NULL;

	if (!rest)
		return -1;
	for (uint32_t i = rest->disk_count; i--;) {
		const struct config_disk *had = disk_with_vdev(old, &rest->disks[i]);

		if (had && disk_is_forked(had) && disk_is_forked(&rest->disks[i]))
			config_remove_item(rest, "disk", i);
	}
	return check_start(guest->host, rest, error);
}

static int store_update(struct record *record, const struct chaos_config *config,
			struct chaos_error *error)
{
	cleanup_free char *text = config_format(config, error);

	if (!text)
		return -1;
	return record_save_update(record, text) ? record_failed(error) : 0;
}

int chaos_guest_update_config(const struct chaos_guest *guest, const struct chaos_config *config,
			      struct chaos_error *error)
{
	cleanup_config struct chaos_config *update = guest_new_config(guest, config, error);
	cleanup_record struct record record = RECORD_CLOSED;

	if (!update || check_update(guest, update, error) ||
	    guest_open(guest, &record, RECORD_WAIT, error))
		return -1;
	return guest_blame(guest, store_update(&record, update, error), error);
}
