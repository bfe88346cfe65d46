// SPDX-License-Identifier: BSD-2-Clause
/*
 * The noxs module says which domain ended, whatever its store. On a stock hypervisor,
 * xenstored says only that one did, and every guest has to be looked at.
 */
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/error.h"
#include "base/system.h"
#include "chaosd.h"
#include "service.h"
#include "xenstore/xenstore.h"

#define BATCH 64
#define ANY_ENDED "0" /* as a watch's token. The others are domain ids */

struct notices {
	int epoll;
	int noxs; /* or -1 */
	_Atomic(struct xs_handle *) xenstore; /* from when it is first wanted */
};

static int listen_to(struct notices *notices, int fd)
{
	return epoll_ctl(notices->epoll, EPOLL_CTL_ADD, fd,
			 &(struct epoll_event){ EPOLLIN, { 0 } });
}

static struct xs_handle *connect_xenstore(struct notices *notices)
{
	if (!notices->xenstore) {
		struct xs_handle *xs = xenstore_connect();

		if (xs && listen_to(notices, xs_fileno(xs)))
			xs_close(xs);
		else
			notices->xenstore = xs;
	}
	return notices->xenstore;
}

int notices_open(struct chaosd *daemon, struct chaos_error *error)
{
	struct notices *notices = calloc(1, sizeof(*notices));

	if (!notices)
		return error_no_memory(error);
	daemon->notices = notices;
	notices->noxs = -1;
	notices->epoll = epoll_create1(EPOLL_CLOEXEC);
	if (daemon->host->noxs < 0) {
		if (!connect_xenstore(notices) ||
		    !xs_watch(notices->xenstore, XENSTORE_ENDINGS_WATCH, ANY_ENDED))
			return error_errno(error, "cannot listen to xenstored");
		return 0;
	}
	notices->noxs = open(NOXS_DEVICE_PATH, O_RDWR | O_CLOEXEC | O_NONBLOCK);
	if (notices->noxs < 0 ||
	    ioctl(notices->noxs, NOXS_IOC_LISTEN, (unsigned long)NOXS_STATUS_READY) ||
	    listen_to(notices, notices->noxs))
		return error_errno(error, "cannot listen to %s", NOXS_DEVICE_PATH);
	return 0;
}

int notices_fd(const struct notices *notices)
{
	return notices->epoll;
}

void notices_watch_ready(struct notices *notices, const struct record_facts *guest, bool on)
{
	struct xs_handle *xs = connect_xenstore(notices);
	const struct ready_keys keys = xenstore_ready_keys(guest);
	bool done = xs;
	char token[16];

	snprintf(token, sizeof(token), "%u", guest->domid);
	for (size_t i = 0; xs && i < keys.count; i++)
		done &= (on ? xs_watch : xs_unwatch)(xs, keys.paths[i].text, token);
	if (!done && on)
		service_log("%s: cannot watch for the guest to get ready: %m", guest->name);
}

static void read_noxs(struct chaosd *daemon)
{
	struct noxs_ended news[BATCH];
	ssize_t size = read(daemon->notices->noxs, news, sizeof(news));

	for (ssize_t i = 0; i < size / (ssize_t)sizeof(*news); i++)
		guests_look_at(daemon, news[i].domid, news[i].how & NOXS_ENDED_DESTROYED);
}

/* Events about one domain merge, so a guest cannot make them faster than they are taken. */
static void read_xenstore(struct chaosd *daemon, struct xs_handle *xs)
{
	uint32_t domids[BATCH];
	size_t count = 0;

	for (size_t taken = 0; count < BATCH && taken < BATCH * BATCH; taken++) {
		char **event = xs_check_watch(xs);
		size_t at = 0;

		if (!event)
			break;
		domids[count] = strtoul(event[XS_WATCH_TOKEN], NULL, 10);
		free(event);
		while (domids[at] != domids[count])
			at++;
		count += at == count;
	}
	for (size_t i = 0; i < count; i++) {
		if (domids[i])
			guests_check_ready(daemon, domids[i]);
		else
			guests_look_at_all(daemon);
	}
}

void notices_read(struct chaosd *daemon)
{
	struct xs_handle *xs = daemon->notices->xenstore;

	if (daemon->notices->noxs >= 0)
		read_noxs(daemon);
	if (xs)
		read_xenstore(daemon, xs);
}

void notices_close(struct notices *notices)
{
	if (notices->xenstore)
		xs_close(notices->xenstore);
	close_fd(&notices->noxs);
	close_fd(&notices->epoll);
	free(notices);
}
