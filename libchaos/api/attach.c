// SPDX-License-Identifier: BSD-2-Clause
/*
 * Giving a running guest a device. It enters the guest's config first, so that after a kill
 * at any point there is no back end that a detach would not find.
 */
#include "api/guest.h"
#include "device/device.h"
#include "device/plug.h"
#include "device/script.h"
#include "state/record_config.h"

/* Before and after it enters the record. Each ends with DEVICE_STEPS. */
static const enum device_step before[] = { DEVICE_OPEN, DEVICE_CHECK, DEVICE_CHOOSE, DEVICE_STEPS };
static const enum device_step after[] = { DEVICE_CLAIM, DEVICE_ATTACH, DEVICE_COMMIT,
					  DEVICE_STEPS };

/* Returns its id. */
static int attach(const struct devices *all, struct record *record,
		  const struct device_class *class, const char *spec, struct chaos_error *error)
{
	uint32_t index = class->count(all->config), old_config = record->facts.config_offset;
	const struct store *store = store_of(&record->facts);
	struct noxs_ioc_device address;
	int failed;

	if (plug_check_daemon(all->host, error) ||
	    config_add_item(all->config, class->key, spec, error) ||
	    scripts_check_store(all->config, store->id, error) ||
	    device_do_last(all, class, before, error))
		return -1;
	record->facts.has_scripts |= !!class->script(all->config, index);
	if (config_make_absolute(all->config, error) ||
	    record_set_config(record, all->config, error))
		return -1;
	address = device_address(class, record->facts.domid, all->config, index);
	failed = device_do_last(all, class, after, error);
	if (failed) {
		script_tear_down(all, class, index, NULL);
		store->remove(all->host, address);
		device_do(all, class, index, DEVICE_RELEASE, NULL);
		device_do(all, class, index, DEVICE_DETACH, NULL);
		/* The old text is still there, so this needs no room. */
		record->facts.config_offset = old_config;
		record_save(record, NULL);
	}
	if (store->announce_devices)
		store->announce_devices(all->host, record->facts.domid);
	return failed ? -1 : (int)address.id;
}

int chaos_device_attach(const struct chaos_guest *guest, enum chaos_device_type type,
			const char *spec, struct chaos_error *error)
{
	const struct device_class *class = device_class_of(type, error);
	cleanup_record struct record record = RECORD_CLOSED;
	cleanup_config struct chaos_config *config =
		class ? guest_open_config(guest, &record, error) : NULL;
	cleanup_files struct files files = { 0 };
	int id;

	if (!config)
		return -1;
	id = attach(&(struct devices){ guest->host, config, &files, .guest = &record.facts },
		    &record, class, spec, error);
	guest_blame(guest, id < 0, error);
	return id;
}
