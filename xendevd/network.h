/* SPDX-License-Identifier: BSD-2-Clause */
/* The kinds of network that a vif can join. */
#ifndef XENDEVD_NETWORK_H
#define XENDEVD_NETWORK_H

#include "hotplug.h"
#include "link.h"

#define NETWORK_DEFAULT_MTU 1500

/* Each brings the link up, and chooses its MTU if it has none. */
int ovs_join(const struct hotplug *request, struct link *link, struct chaos_error *error);
int route_join(const struct hotplug *request, struct link *link, struct chaos_error *error);

/* Remove what was set up for vifs that have gone. -1 asks for another try later. */
int ovs_sweep(void);
int route_sweep(void);

#endif
