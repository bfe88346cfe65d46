/* SPDX-License-Identifier: BSD-2-Clause */
/* The names and addresses that other toolstacks have given their guests. */
#ifndef STORE_XENSTORE_FOREIGN_H
#define STORE_XENSTORE_FOREIGN_H

#include "base/host.h"
#include "base/uuid.h"
#include "config/config.h"
#include "store/xenstore/client.h"

struct foreign_guests {
	pthread_mutex_t lock;
	struct xenstore_link link;
	struct foreign_guest {
		char uuid[UUID_SIZE];
		char name[CONFIG_NAME_MAX + 1];
	} *guests;
	size_t count;
	bool is_current; /* for as long as the watch lasts */
	bool has_watch;
	uint32_t watch_closings; /* of the link, when the watch was made */
};

/* The name is safe to print, and empty if the domain has none or xenstored is not running. */
void foreign_name_of(struct chaos_host *host, uint32_t domid, char name[CONFIG_NAME_MAX + 1]);
/* Returns the id of such a guest, or 0. The work grows with their number, not with ours. */
uint32_t foreign_find(struct chaos_host *host, const char *name);
uint32_t foreign_find_mac(struct chaos_host *host, const char *mac, const char *bridge);
/* Spare foreign_find() asking xenstored until such a guest comes or goes. */
void foreign_watch(struct chaos_host *host);

#endif
