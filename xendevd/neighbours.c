// SPDX-License-Identifier: BSD-2-Clause
/* Dom0 needs an entry in its neighbour tables for each address of a guest that it talks to. */
#include "network.h"

/* The kernel's own limits, which are left to the rest of the host. */
#define SOFT_LIMIT 512
#define HARD_LIMIT 1024
#define ENTRIES_FOR_EACH 2 /* with IPv6, a link-local address and another */
#define VIFS_THAT_FIT 64

static int64_t vifs, room;

void neighbours_note_vifs(int change)
{
	static const char *const families[] = { "ipv4", "ipv6" };

	vifs += change;
	if (vifs <= VIFS_THAT_FIT || vifs <= room)
		return;
	room = 2 * vifs;
	for (size_t i = 0; i < COUNT_OF(families); i++) {
		raise_sysctl(formatted("%s/neigh/default/gc_thresh3", families[i]),
			     HARD_LIMIT + room * ENTRIES_FOR_EACH);
		raise_sysctl(formatted("%s/neigh/default/gc_thresh2", families[i]),
			     SOFT_LIMIT + room * ENTRIES_FOR_EACH);
	}
}

static void count(const char *name, UNUSED void *context)
{
	vifs += link_is_vif(name);
}

void neighbours_count_vifs(void)
{
	vifs = room = 0;
	folder_visit(AT_FDCWD, "/sys/class/net", count, NULL);
	neighbours_note_vifs(0);
}
