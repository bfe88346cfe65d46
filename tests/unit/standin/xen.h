/* SPDX-License-Identifier: BSD-2-Clause */
/* A host in memory: what xen.c keeps in Xen's place, and store.c in that of both stores. */
#ifndef STANDIN_XEN_H
#define STANDIN_XEN_H

#include "fault.h"
#include "store/store.h"
#include "xen/control.h"

#define DOMAINS_MAX 16
#define DEVICES_MAX 8

struct domain {
	bool exists, is_hvm, is_configured, is_loaded, has_run;
	bool was_taken; /* destroyed by another tool */
	char uuid[UUID_SIZE];
	int pauses;
	int shutdown_code; /* or -1 */
	uint64_t pages, max_pages;
	char cmdline[64], copy_uuid[UUID_SIZE]; /* all that its memory holds */

	/* The store's part, which outlasts the domain until it is closed. */
	enum chaos_store store;
	bool is_introduced;
	char name[CONFIG_NAME_MAX + 1];
	struct backend {
		bool exists, is_plugged;
		uint32_t type, id;
		char identity[48]; /* a vif's MAC address, or a disk's file */
	} backends[DEVICES_MAX];
};

extern struct xen {
	struct domain domains[DOMAINS_MAX]; /* by id */
	uint32_t last_id;
	uint64_t total_pages;
	int loaders; /* that have yet to be finished */
	bool has_lost_a_run; /* a domain was destroyed after it had run */
} xen;

void xen_reset(void);
/* NULL if there is none. */
struct backend *backend_of(struct noxs_ioc_device device);

#endif
