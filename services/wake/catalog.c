// SPDX-License-Identifier: BSD-2-Clause
#include <dirent.h>
#include <fnmatch.h>
#include <search.h>

#include "catalog.h"

static int compare_names(const void *a, const void *b)
{
	return strcasecmp(((const struct listing *)a)->name, ((const struct listing *)b)->name);
}

static int compare_addresses(const void *a, const void *b)
{
	return memcmp(&((const struct listing *)a)->address, &((const struct listing *)b)->address,
		      sizeof(struct in_addr));
}

static int compare_macs(const void *a, const void *b)
{
	return memcmp(&((const struct listing *)a)->mac, &((const struct listing *)b)->mac,
		      ETH_ALEN);
}

static const struct listing *find(const struct listing *key, void *const *tree,
				  comparison_fn_t compare)
{
	const struct listing **found = tfind(key, tree, compare);

	return found ? *found : NULL;
}

const struct listing *catalog_by_name(const struct catalog *catalog, const char *name)
{
	return find(&(struct listing){ .name = name }, &catalog->by_name, compare_names);
}

const struct listing *catalog_by_address(const struct catalog *catalog, struct in_addr address)
{
	return find(&(struct listing){ .address = address }, &catalog->by_address,
		    compare_addresses);
}

const struct listing *catalog_by_mac(const struct catalog *catalog, const void *mac)
{
	struct listing key;

	memcpy(&key.mac, mac, ETH_ALEN);
	return find(&key, &catalog->by_mac, compare_macs);
}

static int enter(const struct listing *entry, const char *path, const char *what, void **tree,
		 comparison_fn_t compare)
{
	const struct listing **found = tsearch(entry, tree, compare);

	if (!found)
		return report("out of memory");
	if (*found != entry)
		return report("%s: the service \"%s\" has that %s too", path, (*found)->name, what);
	return 0;
}

static int choose_tap(struct catalog *catalog, struct listing *entry, const char *path)
{
	const struct tap wanted = {
		.bridge = entry->reservation ?
				  NULL :
				  chaos_config_string(entry->config, CHAOS_CONFIG_VIF_BRIDGE,
						      entry->vif),
		.is_isolated =
			chaos_config_number(entry->config, CHAOS_CONFIG_VIF_ISOLATED, entry->vif),
		.fd = -1,
	};

	for (size_t i = 0; i < catalog->tap_count; i++) {
		entry->tap = &catalog->taps[i];
		if (!strcmp(entry->tap->bridge ?: "", wanted.bridge ?: "") &&
		    entry->tap->is_isolated == wanted.is_isolated)
			return 0;
	}
	if (catalog->tap_count == TAPS_MAX)
		return report("%s: the services are on more than %d bridges", path, TAPS_MAX);
	entry->tap = &catalog->taps[catalog->tap_count];
	catalog->taps[catalog->tap_count++] = wanted;
	return 0;
}

static int place(struct catalog *catalog, struct listing *entry, const char *path)
{
	if (enter(entry, path, "address", &catalog->by_address, compare_addresses) ||
	    enter(entry, path, "MAC address", &catalog->by_mac, compare_macs))
		return -1;
	return choose_tap(catalog, entry, path);
}

static int add(struct catalog *catalog, const char *folder, const char *file)
{
	struct listing *entry = &catalog->entries[catalog->count++];
	char path[PATH_MAX + NAME_MAX];

	snprintf(path, sizeof(path), "%s/%s", folder, file);
	if (entry_load(entry, path) || enter(entry, path, "name", &catalog->by_name, compare_names))
		return -1;
	return entry->address.s_addr ? place(catalog, entry, path) : 0;
}

static int is_config(const struct dirent *file)
{
	return !fnmatch("*.cfg", file->d_name, FNM_PERIOD);
}

int catalog_load(struct catalog *catalog, const char *folder)
{
	struct dirent **files;
	int count = scandir(folder, &files, is_config, alphasort), result = 0;

	if (count < 0)
		return report("cannot read the folder \"%s\": %m", folder);
	if (!count)
		result = report("the folder \"%s\" has no config whose name ends in .cfg", folder);
	else if (count > SERVICES_MAX)
		result = report("the folder \"%s\" has %d configs, and the limit is %d", folder,
				count, SERVICES_MAX);
	else
		catalog->entries = calloc(count, sizeof(*catalog->entries));
	if (!result && !catalog->entries)
		result = report("out of memory");
	for (int i = 0; i < count; i++) {
		if (!result)
			result = add(catalog, folder, files[i]->d_name);
		free(files[i]);
	}
	free(files);
	return result;
}

DEFINE_CLEANUP(close_host, struct chaos_host, chaos_host_close)

/* First those that name their address, which another might be given by chance. */
static int reserve_all(struct catalog *catalog, struct chaos_host *host, bool with_ip)
{
	for (struct listing *entry = catalog->entries; entry < catalog->entries + catalog->count;
	     entry++)
		if (entry->settings && (!with_ip || entry_option(entry, entry->config, "ip")) &&
		    (entry_reserve(entry, host) || place(catalog, entry, entry->name)))
			return -1;
	return 0;
}

int catalog_reserve(struct catalog *catalog)
{
	cleanup(close_host) struct chaos_host *host = NULL;
	struct chaos_error error;
	bool is_needed = false;

	for (size_t i = 0; i < catalog->count; i++)
		is_needed |= catalog->entries[i].settings != NULL;
	if (!is_needed)
		return 0;
	host = chaos_host_open(&error);
	if (!host)
		return report("%s", error.message);
	if (reserve_all(catalog, host, true) || reserve_all(catalog, host, false))
		return -1;
	for (size_t i = 0; i < catalog->count; i++)
		if (catalog->entries[i].reservation &&
		    chaos_reservation_wait(host, catalog->entries[i].reservation, &error))
			return report("%s", error.message);
	return 0;
}

void catalog_close_reservations(const struct catalog *catalog)
{
	for (size_t i = 0; i < catalog->count; i++)
		chaos_reservation_close(catalog->entries[i].reservation);
}

static void keep(void *entry UNUSED)
{
}

void catalog_release(struct catalog *catalog)
{
	tdestroy(catalog->by_name, keep);
	tdestroy(catalog->by_address, keep);
	tdestroy(catalog->by_mac, keep);
	catalog_close_reservations(catalog);
	for (size_t i = 0; i < catalog->count; i++) {
		chaos_config_free(catalog->entries[i].config);
		chaos_settings_free(catalog->entries[i].settings);
	}
	free(catalog->entries);
}
