// SPDX-License-Identifier: BSD-2-Clause
/* The noxs module says which domain ended, whatever its store, and which of its own is ready. */
#include <poll.h>
#include <sys/ioctl.h>

#include "chaosd.h"

#define BATCH 64

int notices_open(struct chaosd *daemon, struct chaos_error *error)
{
	daemon->notices = -1;
	if (daemon->host->noxs < 0)
		return 0;
	daemon->notices = open(NOXS_DEVICE_PATH, O_RDWR | O_CLOEXEC | O_NONBLOCK);
	if (daemon->notices < 0 ||
	    ioctl(daemon->notices, NOXS_IOC_LISTEN, (unsigned long)NOXS_STATUS_READY))
		return error_errno(error, "cannot listen to %s", NOXS_DEVICE_PATH);
	return 0;
}

static void read_news(struct chaosd *daemon)
{
	struct noxs_ended news[BATCH];
	ssize_t size = read(daemon->notices, news, sizeof(news));

	for (ssize_t i = 0; i < size / (ssize_t)sizeof(*news); i++)
		guests_look_at(daemon, news[i].domid, news[i].how & NOXS_ENDED_DESTROYED);
}

void notices_serve(struct chaosd *daemon, int stop)
{
	struct pollfd sources[] = { { .fd = stop, .events = POLLIN },
				    { .fd = daemon->notices, .events = POLLIN } };

	while (!sources[0].revents)
		if (poll(sources, COUNT_OF(sources), -1) > 0 && sources[1].revents)
			read_news(daemon);
}
