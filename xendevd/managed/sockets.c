// SPDX-License-Identifier: BSD-2-Clause
/*
 * A socket on each published port, so that a program in Dom0 that wants the port is told that it is
 * in use, where it would else wait in vain.
 *
 * Each owner's are bound to an interface of its own that does not exist. So they get no traffic,
 * clash with every ordinary socket, and do not clash with those of a successor.
 */
#include <limits.h>
#include <sys/socket.h>

#include "device/port.h"
#include "managed.h"

struct held {
	int owner, fd;
};

static struct vector sockets;

static int hold(int owner, const struct service_address *port)
{
	/* The kernel counts interfaces up from 1. */
	cleanup_close int fd = port_bind(port, INT_MAX / 2 + owner % (INT_MAX / 2));

	/* SO_REUSEADDR would let another bind to a port on which nobody listens. */
	if (fd < 0 || (!port->is_udp && listen(fd, 0)) ||
	    vector_add(&sockets, &(struct held){ owner, fd }, sizeof(struct held)))
		return -1;
	take_fd(&fd);
	return 0;
}

void sockets_hold(int owner, const char *ports)
{
	struct published_port port;

	for (const char *words = ports; next_port(&words, &port);)
		if (hold(owner, &port.host))
			service_log("cannot keep port %s from other programs: %m",
				    port_text(&port.host).text);
}

void sockets_close(int owner)
{
	struct held *all = sockets.items;

	for (size_t i = sockets.count; i--;) {
		if (all[i].owner != owner)
			continue;
		close(all[i].fd);
		all[i] = all[--sockets.count];
		all[sockets.count] = (struct held){ 0 };
	}
}
