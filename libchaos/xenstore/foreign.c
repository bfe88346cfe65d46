// SPDX-License-Identifier: BSD-2-Clause
#include "xenstore/foreign.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"
#include "base/text.h"
#include "domain/domain.h"
#include "xenstore/watcher.h"
#include "xenstore/xenstore.h"

#define NAME_READ_SIZE 1024
#define FOREIGN_FOLDER "/vm"

void foreign_name_of(struct chaos_host *host, uint32_t domid, char name[CONFIG_NAME_MAX + 1])
{
	char raw[NAME_READ_SIZE] = "";

	xenstore_read(host, xenstore_path(XENSTORE_HOME "/name", domid).text, raw, sizeof(raw));
	text_escape(name, CONFIG_NAME_MAX + 1, raw);
}

static int id_if_uuid(const xc_domaininfo_t *info, void *uuid)
{
	return !(info->flags & XEN_DOMINF_dying) && domain_has_uuid(info, uuid) ? info->domain : 0;
}

void foreign_watch(struct chaos_host *host)
{
	host->foreign_watcher = xenstore_socket();
	if (host->foreign_watcher >= 0 && watcher_add(host->foreign_watcher, FOREIGN_FOLDER))
		close_fd(&host->foreign_watcher);
}

/* Whether the folder is known to be empty. `changes` gets a count that rises when it changes. */
static bool is_empty(struct chaos_host *host, uint64_t *changes)
{
	bool empty;

	pthread_mutex_lock(&host->foreign_lock);
	if (host->foreign_watcher >= 0 && watcher_await(host->foreign_watcher, 0)) {
		host->foreign_changes++;
		host->has_no_foreign = false;
	}
	*changes = host->foreign_changes;
	empty = host->has_no_foreign;
	pthread_mutex_unlock(&host->foreign_lock);
	return empty;
}

/* The caller frees the list, which may be NULL. */
static char **list_uuids(struct chaos_host *host, unsigned int *count)
{
	uint64_t changes;
	char **uuids;

	if (is_empty(host, &changes))
		return NULL;
	uuids = xenstore_list(host, FOREIGN_FOLDER, count);
	if (host->foreign_watcher >= 0 && (uuids ? !*count : errno == ENOENT)) {
		pthread_mutex_lock(&host->foreign_lock);
		host->has_no_foreign = host->foreign_changes == changes;
		pthread_mutex_unlock(&host->foreign_lock);
	}
	return uuids;
}

uint32_t foreign_find(struct chaos_host *host, const char *name)
{
	unsigned int count = 0;
	char **uuids = list_uuids(host, &count);
	int domid = 0;

	for (unsigned int i = 0; uuids && i < count && domid <= 0; i++) {
		char theirs[CONFIG_NAME_MAX + 1];

		if (xenstore_read(host, xenstore_path(FOREIGN_FOLDER "/%.64s/name", uuids[i]).text,
				  theirs, sizeof(theirs)) &&
		    !strcmp(theirs, name))
			domid = domain_visit(host, id_if_uuid, uuids[i]);
	}
	free(uuids);
	return domid > 0 ? domid : 0;
}
