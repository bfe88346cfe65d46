// SPDX-License-Identifier: BSD-2-Clause
#include "store/xenstore/watcher.h"

#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/system.h"
#include "store/xenstore/link.h"

#define TOKEN "w"
/* A guest can make events as fast as they are taken. */
#define READS_MAX 16

int watcher_add(int watcher, const char *path)
{
	struct xsd_sockmsg header = { .type = XS_WATCH, .len = strlen(path) + 1 + sizeof(TOKEN) };
	struct iovec parts[] = { { &header, sizeof(header) },
				 { (void *)path, strlen(path) + 1 },
				 { TOKEN, sizeof(TOKEN) } };
	const struct msghdr request = { .msg_iov = parts, .msg_iovlen = COUNT_OF(parts) };

	return TEMP_FAILURE_RETRY(sendmsg(watcher, &request, MSG_NOSIGNAL)) < 0 ? -1 : 0;
}

bool watcher_await(int watcher, int timeout_ms)
{
	struct pollfd source = { .fd = watcher, .events = POLLIN };
	char events[XENSTORE_PAYLOAD_MAX];

	if (!poll(&source, 1, timeout_ms))
		return false;
	/* Once xenstored has gone, the socket is always ready. */
	if (source.revents & POLLHUP)
		poll(NULL, 0, timeout_ms);
	for (int i = 0; i < READS_MAX; i++)
		if (recv(watcher, events, sizeof(events), MSG_DONTWAIT) != sizeof(events))
			break;
	return true;
}
