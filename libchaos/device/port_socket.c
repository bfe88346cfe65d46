// SPDX-License-Identifier: BSD-2-Clause
/* Dom0's own sockets on a port that is to be published. */
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>

#include "base/sysfs.h"
#include "device/port.h"

int port_bind(const struct service_address *port, int interface)
{
	cleanup_close int fd =
		socket(AF_INET, (port->is_udp ? SOCK_DGRAM : SOCK_STREAM) | SOCK_CLOEXEC, 0);
	struct sockaddr_in address = { .sin_family = AF_INET, .sin_port = htons(port->port) };

	memcpy(&address.sin_addr, port->address.bytes, sizeof(address.sin_addr));
	/* For TCP the first overlooks connections that have closed, and no listener. */
	if (fd < 0 ||
	    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){ !port->is_udp }, sizeof(int)) ||
	    (interface &&
	     setsockopt(fd, SOL_SOCKET, SO_BINDTOIFINDEX, &interface, sizeof(interface))) ||
	    bind(fd, (struct sockaddr *)&address, sizeof(address)))
		return -1;
	return take_fd(&fd);
}

static bool can_bind(const struct service_address *port, int interface)
{
	cleanup_close int fd = port_bind(port, interface);

	return fd >= 0;
}

struct trial {
	const struct service_address *port;
	bool is_in_use;
};

static void try_interface(const char *name, void *context)
{
	struct trial *trial = context;
	uint64_t index;

	if (!trial->is_in_use && strncmp(name, "vif", strlen("vif")) != 0 &&
	    sysfs_number(&index, 10, "/sys/class/net/%s/ifindex", name))
		trial->is_in_use = !can_bind(trial->port, (int)index) && errno == EADDRINUSE;
}

/* xendevd's sockets are on no real interface. Theirs are ports that holds decide on. */
static bool is_bound_by_a_program(const struct service_address *port)
{
	struct trial trial = { .port = port };

	return folder_visit(AT_FDCWD, "/sys/class/net", try_interface, &trial) || trial.is_in_use;
}

int port_check_unbound(const struct service_address *port, struct chaos_error *error)
{
	if (can_bind(port, 0))
		return 0;
	if (errno == EADDRINUSE) {
		if (!is_bound_by_a_program(port))
			return 0;
		return error_exists(error, "port %s is in use by a program in Domain-0",
				    port_text(port).text);
	}
	if (errno == EADDRNOTAVAIL)
		return error_invalid(error, "port %s is on an address that this host does not have",
				     port_text(port).text);
	return error_errno(error, "cannot try port %s", port_text(port).text);
}
