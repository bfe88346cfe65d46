/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Conduits. The module matches callers with listeners, and owns the pages that they share, so
 * that no guest maps another's memory and none can keep a dead one from going.
 */
#ifndef NOXS_KMOD_CONDUIT_H
#define NOXS_KMOD_CONDUIT_H

#include "backend.h"

#include "noxs_conduit.h"

/* Guards all that is below. It nests inside a back end's `lock`, and outside its `keys_lock`. */
extern struct mutex conduit_lock;

struct conduit_name {
	struct hlist_node hashed;
	char text[NOXS_CONDUIT_NAME_SIZE];
	/* A private name is its listener's own, and cannot be found once that has gone. */
	struct noxs_backend *scope;
	struct list_head sibling;
	unsigned int order;
	unsigned int users;
	struct noxs_backend *listener;
	bool has_standin;
	bool is_held; /* by the stand-in: callers wait, even with a listener */
	wait_queue_head_t standin_wait;
	struct list_head callers, acceptors; /* the ends that wait for each other */
	unsigned int calls; /* waiting or open */
	u64 last_call; /* when one last ended, in jiffies */
};

struct conduit_end {
	/* Its owner sets these two. */
	domid_t domid;
	void (*tell)(struct conduit_end *end);

	enum noxs_conduit_state state;
	bool is_caller;
	struct conduit_name *name;
	struct list_head queued;
	struct conduit_end *peer;

	/* From when it is open. */
	domid_t peer_domid;
	evtchn_port_t peer_port; /* a caller's only */
	struct conduit_pages *pages;
	grant_ref_t first_grant;
	DECLARE_BITMAP(granted, NOXS_VCHAN_PAGES_OF(NOXS_VCHAN_ORDER_MAX));
};

/* conduit_exchange.c */
bool conduit_name_is_valid(const char *text);
/* Returns a reference, or NULL without memory. `scope` is NULL for a name that is not private. */
struct conduit_name *conduit_name_get(const char *text, struct noxs_backend *scope);
void conduit_name_put(struct conduit_name *name);
/* Act on a change to the name's listener, stand-in or hold. */
void conduit_name_settle(struct conduit_name *name);
void conduit_name_refuse(struct conduit_name *name);

/* The end must be new or hung up, and have no pages. It is told of each later state. */
void conduit_wait_for_peer(struct conduit_end *end, struct conduit_name *name, bool is_caller);
/* For an end in Dom0, which is open afterwards unless no caller could be taken. */
void conduit_take_caller(struct conduit_end *acceptor, struct conduit_name *name);
/* The acceptor has an event channel for its caller, which only now hears of it. */
void conduit_confirm(struct conduit_end *acceptor, evtchn_port_t port);
/* The end keeps its pages. */
void conduit_hang_up(struct conduit_end *end);

/* conduit_pages.c */
/* Give the end its peer's pages, or with NULL new ones. Then it needs its `peer_domid`. */
int conduit_pages_attach(struct conduit_end *end, struct conduit_pages *pages);
unsigned int conduit_pages_order(const struct conduit_end *end);
struct noxs_vchan *conduit_pages_address(const struct conduit_end *end);
/* False if the guest still maps one, and then the end keeps them. */
bool conduit_pages_detach(struct conduit_end *end);
/* The same for a guest that is going. Each page is freed once it is unmapped. */
void conduit_pages_abandon(struct conduit_end *end);

/* conduit_guest.c */
extern struct xenbus_driver noxs_conduit_driver;
/* The name that a process in Dom0 asks for, as a reference or an error. */
struct conduit_name *conduit_name_for(const struct noxs_ioc_conduit *request);

/* conduit_file.c and conduit_standin.c. These take the lock, and return a new descriptor. */
int conduit_connect(const struct noxs_ioc_conduit *request, long timeout);
int conduit_accept(struct conduit_name *name);
int conduit_stand_in(const struct noxs_ioc_conduit *request);

#endif
