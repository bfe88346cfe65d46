/* SPDX-License-Identifier: BSD-2-Clause */
/* Published ports, for what keeps them beside a guest. */
#ifndef DEVICE_PORT_H
#define DEVICE_PORT_H

#include "config/reach.h"
#include "device/device.h"
#include "device/hold.h"

/* The hold on a config's port. */
struct hold port_hold(const struct chaos_config *config, uint32_t index);
/* Refuse one that only a guest of the config's name could not have. This needs the folder's lock.
 */
int port_check_free(struct chaos_host *host, const struct chaos_config *config, uint32_t index,
		    struct chaos_error *error);
/* Release all of a guest's, and take them out of its config. */
void ports_withdraw(const struct devices *all);

/* port_socket.c. Forwarding would take the port from a server in Dom0 without a word. */
int port_check_unbound(const struct service_address *port, struct chaos_error *error);
/* Return a socket on that port and interface, or with 0 on all. -1 with errno. */
int port_bind(const struct service_address *port, int interface);

#endif
