/* SPDX-License-Identifier: BSD-2-Clause */
/* What Dom0 can tell of a guest through its vif. */
#ifndef WAKE_VIF_H
#define WAKE_VIF_H

#include <net/if.h>

#include "../catalog.h"

struct vif {
	char name[IF_NAMESIZE];
	unsigned int index; /* 0 if there is no such interface */
};

struct vif vif_find(const struct listing *entry, const struct chaos_guest *guest);

/* Both are 0 once it has gone. */
bool vif_is_forwarding(const struct vif *vif);
uint64_t vif_frames_from_guest(const struct vif *vif);

enum probe {
	PROBE_IMPOSSIBLE, /* Dom0 has no address on the bridge */
	PROBE_SILENT,
	PROBE_CLOSED,
	PROBE_OPEN,
};

/* Connect to the guest's TCP port, in a way that the front lets pass. */
enum probe vif_probe(const struct listing *entry, uint16_t port, int timeout_ms);

#endif
