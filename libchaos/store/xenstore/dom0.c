// SPDX-License-Identifier: BSD-2-Clause
#include "store/xenstore/dom0.h"

#include <inttypes.h>
#include <stdio.h>

#include "store/xenstore/link.h"

#define MEMORY_FOLDER "/local/domain/0/memory"
#define LIMIT_MS 200

static int put_kib(struct xenstore_link *link, const char *key, uint64_t kib)
{
	struct {
		struct xsd_sockmsg header;
		char body[sizeof(MEMORY_FOLDER) + 64];
	} request = { .header.type = XS_WRITE };
	struct xenstore_reply reply;

	request.header.len = snprintf(request.body, sizeof(request.body),
				      MEMORY_FOLDER "/%s%c%" PRIu64, key, '\0', kib);
	if (xenstore_link_send(link, &request, sizeof(request.header) + request.header.len, 1))
		return -1;
	return xenstore_link_receive(link, &reply);
}

/* xl fills in both keys if there is no target, and fails if there is only a target. */
void dom0_announce_target(uint64_t kib, uint64_t host_kib)
{
	struct xenstore_link link = XENSTORE_LINK(LIMIT_MS);

	if (!xenstore_link_open(&link) && !put_kib(&link, "static-max", host_kib))
		put_kib(&link, "target", kib);
	xenstore_link_close(&link);
}
