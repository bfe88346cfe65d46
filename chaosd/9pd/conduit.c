// SPDX-License-Identifier: BSD-2-Clause
/* Taking a noxs guest's calls, each of which is a mount. */
#include <errno.h>
#include <poll.h>
#include <sys/ioctl.h>

#include "noxs_conduit.h"
#include "stream.h"
#include "transport.h"

/* A guest has no more, but one that it has closed may linger here. */
#define CONNECTIONS_MAX NOXS_CONDUIT_SLOTS
#define RETRY_MS 100

static struct connection *accept_call(struct share *share, int listener)
{
	int fd = ioctl(listener, NOXS_IOC_ACCEPT);

	/* The caller may still be there, and the host short of something. */
	if (fd < 0 && errno != EAGAIN)
		poll(NULL, 0, RETRY_MS);
	return fd < 0 ? NULL : connection_open(share, fd);
}

void conduit_serve(struct share *share, int listener)
{
	struct connection *connections[CONNECTIONS_MAX];
	struct pollfd sources[1 + CONNECTIONS_MAX], *streams = sources + 1;
	unsigned int count = 0;

	for (;;) {
		*sources =
			(struct pollfd){ listener, .events = count < CONNECTIONS_MAX ? POLLIN : 0 };
		for (unsigned int i = 0; i < count; i++)
			streams[i] = (struct pollfd){ connections[i]->fd,
						      .events = connection_events(connections[i]) };
		if (poll(sources, 1 + count, -1) < 0)
			continue;
		if (sources->revents & ~POLLIN)
			return;
		for (unsigned int i = count; i--;) {
			if (streams[i].revents && !connection_serve(connections[i])) {
				connection_close(connections[i]);
				connections[i] = connections[--count];
			}
		}
		if (sources->revents && count < CONNECTIONS_MAX) {
			connections[count] = accept_call(share, listener);
			count += !!connections[count];
		}
	}
}
