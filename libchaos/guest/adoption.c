// SPDX-License-Identifier: BSD-2-Clause
#include "guest/adoption.h"

#include "device/device.h"
#include "guest/xl_monitor.h"
#include "state/journal.h"
#include "store/xenstore/xenstore.h"
#include "xen/control.h"
#include "xen/domain.h"
#include "xen/ring.h"

#define CONSOLE_PATIENCE_MS 5000

/*
 * xenconsoled lets go of a channel only for another. It would crash on the next input if it had
 * none, so it gets one that the guest never uses.
 */
static int take_console(struct chaos_host *host, const struct record_facts *facts)
{
	struct xenstore_writer writer = {
		host->xenstore, .folder = xenstore_path(XENSTORE_HOME "/console", facts->domid)
	};
	struct patience patience = { .limit_ms = CONSOLE_PATIENCE_MS };

	if (ring_is_bound(host, facts) &&
	    xenstore_holds(&writer, "port", formatted("%u", facts->console_port))) {
		int decoy = domain_open_channel(host, facts->domid);

		if (decoy < 0)
			return -1;
		xenstore_put(&writer, "port", "%d", decoy);
	}
	if (xenstore_finish(&writer))
		return -1;
	/* One that hangs finds the new port when it wakes. */
	while (ring_is_bound(host, facts))
		if (patience_nap(&patience))
			return 0;
	xenstore_clear(&writer);
	return xenstore_finish(&writer);
}

/* Make its keys those of a guest that we started. */
static void put_keys(struct xenstore_writer *writer, const void *context)
{
	const struct record_facts *facts = context;

	writer->folder = xenstore_path(XENSTORE_BACKENDS, "console", facts->domid);
	xenstore_clear(writer);
	writer->folder = xenstore_path(XENSTORE_LIBXL "/device/console", facts->domid);
	xenstore_clear(writer);
	writer->folder = xenstore_path("/vm/%s", facts->uuid);
	xenstore_clear(writer);
	writer->folder = xenstore_path(XENSTORE_VM, facts->domid);
	xenstore_make(writer, "", facts->domid, XENSTORE_GUEST_READS);
	xenstore_put(writer, "name", "%s", facts->name);
	xenstore_put(writer, "uuid", "%s", facts->uuid);
	writer->folder = xenstore_path(XENSTORE_HOME, facts->domid);
	xenstore_put(writer, "vm", XENSTORE_VM, facts->domid);
}

/* The keys of a xenstored that has ended have gone with it. */
static int take_keys(struct chaos_host *host, struct record *record)
{
	if (xenstore_has_forgotten(host, record->facts.domid) || errno == ECONNREFUSED)
		return 0;
	devices_do_recorded(host, record, DEVICE_ADOPT);
	return xenstore_transact(host->xenstore, put_keys, &record->facts) ?:
		       take_console(host, &record->facts);
}

int adoption_finish(struct chaos_host *host, struct record *record, struct libxl_data *data)
{
	struct record_facts *facts = &record->facts;
	struct domain_info info;
	int found = domain_find_alive(host, facts, &info);

	/* Its monitor has got there first, and may be about to restart it. */
	if (found <= 0)
		return found;
	if (record_is_pending(record)) {
		errno = 0;
		if (xl_monitor_kill(facts) || take_keys(host, record) ||
		    (unlink(libxl_data_path(data, LIBXL_DATA_CONFIG).text) && errno != ENOENT))
			return -1;
		/* While the record is pending, so that no kill leaves the lock's file. */
		libxl_data_unlock(data);
		if (record_commit(record))
			return -1;
		journal_add(host->run, CHAOS_EVENT_CREATED, facts);
	}
	facts->is_adopting = false;
	if (record_save(record, NULL))
		return -1;
	host->announce(host, facts);
	return 0;
}

int adoption_resume(struct chaos_host *host, struct record *record)
{
	cleanup_libxl_data struct libxl_data data = { record->facts.domid, record->facts.uuid, -1 };

	return libxl_data_lock(&data) ?: adoption_finish(host, record, &data);
}
