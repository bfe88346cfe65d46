// SPDX-License-Identifier: BSD-2-Clause
/*
 * A noxs guest's create comes through here too, so it has a link of its own with a short limit.
 * When xenstored does not answer, no other toolstack can start a guest, and the last answer stands.
 */
#include "store/xenstore/foreign.h"

#include "base/text.h"
#include "store/xenstore/xenstore.h"
#include "xen/control.h"

#define NAME_READ_SIZE 1024
#define FOREIGN_FOLDER "/vm"

void foreign_name_of(struct chaos_host *host, uint32_t domid, char name[CONFIG_NAME_MAX + 1])
{
	char raw[NAME_READ_SIZE] = "";

	guard(&host->foreign->lock);
	xenstore_read(&host->foreign->link, xenstore_path(XENSTORE_HOME "/name", domid).text, raw,
		      sizeof(raw));
	text_escape(name, CONFIG_NAME_MAX + 1, raw);
}

static void note_change(void *context, const char *token)
{
	(void)token;
	((struct foreign_guests *)context)->is_current = false;
}

void foreign_watch(struct chaos_host *host)
{
	host->foreign->link.on_event = note_change;
	host->foreign->link.context = host->foreign;
}

static bool is_watching(const struct foreign_guests *foreign)
{
	return foreign->has_watch && foreign->watch_closings == foreign->link.closings;
}

static int watch(struct foreign_guests *foreign)
{
	if (!foreign->link.on_event || is_watching(foreign))
		return 0;
	foreign->has_watch = !xenstore_call(&foreign->link, XS_WATCH,
					    (const char *[]){ FOREIGN_FOLDER, "w", NULL });
	foreign->watch_closings = foreign->link.closings;
	return foreign->has_watch ? 0 : -1;
}

/* Not every entry has a name: Dom0 gets one without when xl balloons it. */
static int read_names(struct foreign_guests *foreign, char **uuids, unsigned int count)
{
	cleanup_free struct foreign_guest *guests = allocate((count + 1) * sizeof(*guests), NULL);
	size_t named = 0;

	if (!guests)
		return -1;
	for (unsigned int i = 0; uuids && i < count; i++) {
		struct xenstore_path path = xenstore_path(FOREIGN_FOLDER "/%.64s/name", uuids[i]);

		if (xenstore_read(&foreign->link, path.text, guests[named].name,
				  sizeof(guests->name)))
			strncpy(guests[named++].uuid, uuids[i], UUID_SIZE - 1);
		else if (errno != ENOENT && errno != E2BIG)
			return -1;
	}
	free(foreign->guests);
	foreign->guests = take_pointer(guests);
	foreign->count = named;
	return 0;
}

static void refresh(struct foreign_guests *foreign)
{
	unsigned int count = 0;
	cleanup_free char **uuids = NULL;

	xenstore_link_take_events(&foreign->link);
	if ((foreign->is_current && is_watching(foreign)) || watch(foreign))
		return;
	/* A watch fires once at first, and after this reply that has been seen. */
	if (foreign->link.on_event)
		xenstore_read(&foreign->link, FOREIGN_FOLDER, (char[1]){ 0 }, 1);
	foreign->is_current = true;
	uuids = xenstore_list(&foreign->link, FOREIGN_FOLDER, &count);
	if ((!uuids && errno != ENOENT) || read_names(foreign, uuids, count))
		foreign->is_current = false;
}

uint32_t foreign_find(struct chaos_host *host, const char *name)
{
	struct foreign_guests *foreign = host->foreign;
	struct domain_info info;

	guard(&foreign->lock);
	refresh(foreign);
	for (size_t i = 0; i < foreign->count; i++)
		if (!strcmp(foreign->guests[i].name, name) &&
		    domain_find_uuid(host, foreign->guests[i].uuid, &info) > 0 && info.id)
			return info.id;
	return 0;
}

static bool has_key(struct foreign_guests *foreign, const char *folder, const char *id,
		    const char *key, const char *wanted)
{
	char value[32];

	return xenstore_read(&foreign->link, xenstore_path("%s/%.16s/%s", folder, id, key).text,
			     value, sizeof(value)) &&
	       !strcmp(value, wanted);
}

struct mac_search {
	struct foreign_guests *foreign;
	const char *mac, *bridge;
};

static bool is_foreign(const struct foreign_guests *foreign, const struct domain_info *info)
{
	for (size_t i = 0; !info->is_dying && i < foreign->count; i++)
		if (!strcmp(foreign->guests[i].uuid, info->uuid))
			return true;
	return false;
}

static int id_if_mac(const struct domain_info *info, void *context)
{
	const struct mac_search *search = context;
	const struct xenstore_path vifs = xenstore_path(XENSTORE_BACKENDS, "vif", info->id);
	struct foreign_guests *foreign = search->foreign;
	cleanup_free char **ids = NULL;
	unsigned int count = 0;

	if (!is_foreign(foreign, info))
		return 0;
	ids = xenstore_list(&foreign->link, vifs.text, &count);
	/* A xenstored that does not answer is not waited for once for each guest. */
	if (!ids)
		return errno == ENOENT ? 0 : -1;
	for (unsigned int i = 0; i < count; i++)
		if (has_key(foreign, vifs.text, ids[i], "mac", search->mac) &&
		    has_key(foreign, vifs.text, ids[i], "bridge", search->bridge))
			return info->id;
	return 0;
}

uint32_t foreign_find_mac(struct chaos_host *host, const char *mac, const char *bridge)
{
	struct mac_search search = { host->foreign, mac, bridge };
	int domid;

	guard(&host->foreign->lock);
	refresh(host->foreign);
	domid = host->foreign->count ? domain_visit(host, id_if_mac, &search) : 0;
	return domid > 0 ? domid : 0;
}
