/* SPDX-License-Identifier: BSD-2-Clause */
/* The kinds of network that a vif can join. */
#ifndef XENDEVD_NETWORK_H
#define XENDEVD_NETWORK_H

#include "hotplug.h"

#define NETWORK_DEFAULT_MTU 1500
/* The interface group of a vif on a Linux bridge whose name does not say that it is a vif. */
#define BRIDGED_GROUP 25449

/* link.c: network interfaces. Those that take no error return -1 and set errno. */
struct link {
	int index;
	char name[IFNAMSIZ];
	const char *new_name; /* or NULL */
	uint32_t mtu; /* 0 until it is chosen */
	bool stays_down;
};

enum master {
	MASTER_NONE,
	MASTER_BRIDGE,
	MASTER_OTHER, /* such as Open vSwitch */
};

int link_index(const char *name);
int link_mtu(const char *name);
int link_set_mtu(const char *name, int mtu);
/* Fill it in as it is now. */
int link_find(struct link *link, int index);
int write_sysctl(const char *path, const char *value);
/* Make /proc/sys/net/NAME at least this, if the kernel has it. A failure is logged. */
void raise_sysctl(const char *name, uint64_t least);
/* Write /proc/sys/net/FAMILY/conf/LINK/NAME. */
int link_set_sysctl(const struct link *link, const char *family, const char *name,
		    const char *value);
/*
 * For a port of a bridge or a switch, whose guest's IPv6 passes all the same. Domain-0 would give
 * the port an address and routes, which it walks at each change of any link, and wake the guest.
 */
int link_turn_ipv6_off(const struct link *link, struct chaos_error *error);
/* Whether it is the interface of a guest, under any toolstack. */
bool link_is_vif(const char *name);
/* Put it in BRIDGED_GROUP. */
int link_mark_bridged(const struct link *link);
/* A socket for these RTMGRP_*, without the news of vifs, or of IPv4 routes but the default. */
int link_watch_host(uint32_t groups);

/*
 * Give it its new name and its MTU, and put it on a Linux bridge, or with NULL on none.
 * Without `up`, it stays up or down as it was. Doing it again is harmless.
 */
int link_place(struct link *link, const char *bridge, bool up, struct chaos_error *error);
int link_set_up(const struct link *link);
/* What it is a port of. */
enum master link_master(const struct link *link);
/*
 * So that it passes no frame while it joins a bridge again. This notes its MTU, and whether it was
 * down already. It also waits until a bridge whose uevent has been sent can be found.
 */
int link_take_down(struct link *link);

/* ovs.c and route.c. Each brings the link up, and chooses its MTU if it has none. */
int ovs_join(const struct hotplug *request, struct link *link, struct chaos_error *error);
int route_join(const struct hotplug *request, struct link *link, struct chaos_error *error);

/* vif.c: fill in the name and the index, from its device's folder. False if it has none yet. */
bool vif_find_link(const char *folder, struct link *link);

/* neighbours.c, for the main thread: grow the kernel's tables with the vifs of every kind. */
void neighbours_count_vifs(void);
void neighbours_note_vifs(int change);

/* bridge/. The first is for the main thread. */
int bridges_start(int run, struct chaos_error *error);
void bridges_note_vif(void);
void bridges_check_all(void);

/* managed/ */
int managed_join(const struct hotplug *request, struct link *link, struct chaos_error *error);
/* Undo that, if it was done. `link` is NULL for an interface that has gone. */
void managed_leave(int index, const struct link *link);
/* These two are for the main thread. The second puts right all that is missing or left over. */
int managed_start(sd_event *loop, struct chaos_error *error);
void managed_check_all(void);

/* Remove what was set up for vifs that have gone. -1 asks for another try later. */
int ovs_sweep(void);
int route_sweep(void);

#endif
