/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Who owns which address on a Linux bridge, for rules.nft. A guest's addresses are its holds
 * (device/bridged.h), so no create waits for this. All of it runs in the one thread of watch.c.
 */
#ifndef BRIDGE_BRIDGE_H
#define BRIDGE_BRIDGE_H

#include <net/ethernet.h>

#include "../network.h"
#include "../nft.h"
#include "base/vector.h"
#include "state/folders.h"

#define SOURCE_SIZE (INET6_ADDRSTRLEN + IFNAMSIZ)

/* Zero it to start, as these are compared whole. */
struct owner {
	char source[SOURCE_SIZE]; /* the name of its hold, or for Dom0 the bridge's index */
	char bridge[IFNAMSIZ];
	struct prefix address; /* a MAC address has the family AF_PACKET */
	int port; /* the index of the vif, or 0 for Dom0 */
	bool is_stated; /* by this vif, and not by another that its guest has on the bridge */
	bool is_closed; /* the guest has only the addresses that it states */
};

static inline struct prefix mac_address(const void *bytes)
{
	struct prefix address = { .family = AF_PACKET };

	memcpy(address.bytes, bytes, ETH_ALEN);
	return address;
}

static inline const char *folder_of(const struct owner *owner)
{
	return owner->address.family == AF_PACKET ? FOLDER_MACS : FOLDER_IPS;
}

/* owners.c: the sets of rules.nft. The first says whether the owner is new. */
bool owners_add(const struct owner *owner);
/* Remove those of a source, but for any in `kept`, which may be NULL. */
void owners_remove(const char *source, const struct vector *kept);
/* For when the sets have been emptied. */
void owners_forget(void);
/* Whether its guest was taken to have only the addresses that it states, and then used another. */
bool port_was_opened(int port);
/* Whether ARP has lately come from its IPv4 address on another port. */
bool owner_was_contested(const struct owner *owner);

/* dom0.c. A socket that is readable when Dom0's addresses may have changed, or -1 with errno. */
int dom0_watch(void);
/* Call `changed` with each interface that the socket names. -1 if some news was lost. */
int dom0_read_news(int news, void (*changed)(int index));
bool is_bridge(const char *name);
/* Make Dom0 the owner of what it has on this interface now. */
void dom0_look(int index);
/* Dom0 has a hold on each of those, so that a create is refused. This gives one up. */
void dom0_release(const struct owner *owner);

/* guests.c: make a hold's guest its owner. False if that must wait until the vif is there. */
bool guests_admit(int run, const char *hold, bool is_new);

/* undo.c: take back what another guest has gained by using an address before it had its owner. */
int undo_start(struct chaos_error *error);
void undo_forgery(const struct owner *owner, const uint8_t mac[ETH_ALEN]);

#endif
