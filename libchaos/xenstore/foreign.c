// SPDX-License-Identifier: BSD-2-Clause
#include "xenstore/foreign.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "domain/domain.h"
#include "xenstore/xenstore.h"

#define NAME_READ_SIZE 1024

void foreign_name_of(struct chaos_host *host, uint32_t domid, char name[CONFIG_NAME_MAX + 1])
{
	char raw[NAME_READ_SIZE] = "";

	xenstore_read(xenstore_of(host, NULL), xenstore_path(XENSTORE_HOME "/name", domid).text,
		      raw, sizeof(raw));
	text_escape(name, CONFIG_NAME_MAX + 1, raw);
}

static int id_if_uuid(const xc_domaininfo_t *info, void *uuid)
{
	return !(info->flags & XEN_DOMINF_dying) && domain_has_uuid(info, uuid) ? info->domain : 0;
}

uint32_t foreign_find(struct chaos_host *host, const char *name)
{
	struct xs_handle *xs = xenstore_of(host, NULL);
	unsigned int count = 0;
	char **uuids = xs ? xs_directory(xs, XBT_NULL, "/vm", &count) : NULL;
	int domid = 0;

	for (unsigned int i = 0; uuids && i < count && domid <= 0; i++) {
		char theirs[CONFIG_NAME_MAX + 1];

		if (xenstore_read(xs, xenstore_path("/vm/%.64s/name", uuids[i]).text, theirs,
				  sizeof(theirs)) &&
		    !strcmp(theirs, name))
			domid = domain_visit(host, id_if_uuid, uuids[i]);
	}
	free(uuids);
	return domid > 0 ? domid : 0;
}
