/* SPDX-License-Identifier: BSD-2-Clause */
/* Byte streams to other guests and from Dom0, by name. docs/guides/conduits.md has an example. */
#ifndef CONDUIT_CONDUIT_H
#define CONDUIT_CONDUIT_H

#include "core/base.h"

#include <xen/event_channel.h>
#include <xen/grant_table.h>

#include "noxs_conduit.h"

/* It must stay where it is until it is closed. */
struct conduit {
	/*
	 * The guest may set this. It runs from event_dispatch() when the state has changed, or
	 * there may be more to read or room to write. It may close the conduit.
	 */
	void (*changed)(struct conduit *conduit);

	/*
	 * ENDED also stands for a peer that broke the rings, and for this guest's own move to a
	 * new domain. DENIED also stands for a guest that has no noxs.
	 */
	enum noxs_conduit_state state;

	/* The rest is private. */
	char name[NOXS_CONDUIT_NAME_SIZE];
	unsigned int slot;
	uint32_t serial;
	struct noxs_stream stream;
	evtchn_port_t port;
	grant_ref_t first_grant;
	grant_handle_t mappings[NOXS_VCHAN_PAGES];
	bool is_unreported;
};

/*
 * Call a name, or take one caller of it. These return at once: the state is WAITING, or says
 * why not. Close the conduit whatever its state. For the next caller, accept on another.
 */
void conduit_connect(struct conduit *conduit, const char *name);
void conduit_accept(struct conduit *conduit, const char *name);

/*
 * These never wait, and return how many bytes they moved. After fewer than were asked for,
 * `changed` runs when there may be more. What a peer wrote before its end can still be read.
 */
size_t conduit_read(struct conduit *conduit, void *buffer, size_t size);
size_t conduit_write(struct conduit *conduit, const void *bytes, size_t size);

/* The peer reads what was written, and then the end of the stream. */
void conduit_close(struct conduit *conduit);

#endif /* CONDUIT_CONDUIT_H */
