// SPDX-License-Identifier: BSD-2-Clause
#include "store/xenstore/dom0.h"

#include <inttypes.h>

#include "store/xenstore/writer.h"

#define LIMIT_MS 200

/* xl fills in both keys if there is no target, and fails if there is only a target. */
void dom0_announce_target(uint64_t kib, uint64_t host_kib)
{
	struct xenstore_link link = XENSTORE_LINK(LIMIT_MS);
	struct xenstore_writer writer = { &link, .folder = { "/local/domain/0/memory" } };

	xenstore_put(&writer, "static-max", "%" PRIu64, host_kib);
	if (!xenstore_finish(&writer))
		xenstore_put(&writer, "target", "%" PRIu64, kib);
	xenstore_finish(&writer);
	xenstore_link_close(&link);
}
