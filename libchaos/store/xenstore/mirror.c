// SPDX-License-Identifier: BSD-2-Clause
#include "store/xenstore/mirror.h"

#include "store/xenstore/foreign.h"
#include "store/xenstore/xenstore.h"
#include "xen/control.h"

/* A byte for each id that may have an entry. oxenstored cannot list a thousand domains. */
#define MIRRORED_FILE "mirrored"
/* In a guest's home. Whoever gives the id to another guest clears that first. */
#define MARK "noxs"

struct batch {
	struct chaos_host *host;
	int mirrored;
	const uint32_t *domids;
	size_t count;
	bool *is_shown;
};

/* Returns 1 for a noxs guest, 0 for any other domain or none, and -1 with errno. */
static int find_guest(struct chaos_host *host, uint32_t domid, struct domain_info *info,
		      struct record_facts *facts)
{
	cleanup_record struct record record = RECORD_CLOSED;
	int found = domain_get(host, domid, info);

	if (found <= 0 || info->is_dying)
		return found < 0 ? -1 : 0;
	if (record_open(&record, host->run, FOLDER_UUIDS, info->uuid, RECORD_PEEK))
		return errno == ENOENT ? 0 : -1;
	*facts = record.facts;
	return facts->domid == domid && facts->store == CHAOS_STORE_NOXS;
}

static void show(struct xenstore_writer *writer, const struct domain_info *info, const char *name)
{
	writer->folder = xenstore_path(XENSTORE_HOME, info->id);
	xenstore_put(writer, MARK, "1");
	xenstore_put(writer, "name", "%s", name);
	writer->folder = xenstore_path(XENSTORE_LIBXL, info->id);
	xenstore_put(writer, "type", info->is_hvm ? "pvh" : "pv");
	/* `xl shutdown` waits for its request to go. */
	writer->folder = xenstore_path(XENSTORE_HOME "/control", info->id);
	if (info->is_shut_down)
		xenstore_clear(writer);
}

static void hide(struct xenstore_writer *writer, uint32_t domid)
{
	writer->folder = xenstore_path(XENSTORE_HOME, domid);
	if (!xenstore_holds(writer, MARK, NULL))
		return;
	xenstore_clear(writer);
	writer->folder = xenstore_path(XENSTORE_LIBXL, domid);
	xenstore_clear(writer);
}

static bool may_have_entry(int mirrored, uint32_t domid)
{
	char byte = 0;

	return read_fully(mirrored, &byte, 1, domid) < 0 || byte;
}

static void put_batch(struct xenstore_writer *writer, const void *context)
{
	const struct batch *batch = context;

	for (size_t i = 0; i < batch->count && !writer->failure; i++) {
		uint32_t domid = batch->domids[i];
		struct record_facts facts;
		struct domain_info info;
		int found = find_guest(batch->host, domid, &info, &facts);

		batch->is_shown[i] = found > 0;
		if (found < 0 || (found && write_fully_at(batch->mirrored, "\1", 1, domid)))
			writer->failure = errno;
		else if (found)
			show(writer, &info, facts.name);
		else if (may_have_entry(batch->mirrored, domid))
			hide(writer, domid);
	}
}

int mirror_update(struct chaos_host *host, struct xenstore_link *link, const uint32_t *domids,
		  size_t count)
{
	bool is_shown[MIRROR_BATCH] = { 0 };
	cleanup_close int mirrored = -1;

	if (xenstore_connect(link))
		return -1;
	mirrored = openat(host->run, MIRRORED_FILE, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	if (mirrored < 0 ||
	    xenstore_transact(link, put_batch,
			      &(struct batch){ host, mirrored, domids, count, is_shown }))
		return -1;
	for (size_t i = 0; i < count; i++)
		if (!is_shown[i])
			write_fully_at(mirrored, "", 1, domids[i]);
	return 0;
}

void mirror_without_daemon(struct chaos_host *host, uint32_t domid)
{
	if (host->pools || daemon_is_running(host->run, "chaosd"))
		return;
	guard(&host->foreign->lock);
	mirror_update(host, &host->foreign->link, &domid, 1);
}

void mirror_list(struct chaos_host *host, bool *flags, size_t count)
{
	cleanup_close int mirrored = openat(host->run, MIRRORED_FILE, O_RDONLY | O_CLOEXEC);
	cleanup_free char *bytes = mirrored < 0 ? NULL : allocate(count, NULL);
	ssize_t size = bytes ? read_fully(mirrored, bytes, count, 0) : 0;

	for (ssize_t domid = 0; domid < size; domid++)
		flags[domid] |= bytes[domid] != 0;
}
