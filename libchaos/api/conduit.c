// SPDX-License-Identifier: BSD-2-Clause
/* Dom0's part in conduits: calling a guest, and standing in for one. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "base/error.h"
#include "base/host.h"
#include "base/system.h"
#include "config/config.h"
#include "noxs_ioctl.h"

struct chaos_standin {
	int fd;
};

static int refuse(const struct noxs_ioc_conduit *request, int timeout_ms, struct chaos_error *error)
{
	switch (errno) {
	case ECONNREFUSED:
		error_set(error, CHAOS_ERROR_NOT_FOUND, "no guest listens on it");
		break;
	case ETIMEDOUT:
		error_set(error, CHAOS_ERROR_TIMEOUT, "no guest took the call within %d ms",
			  timeout_ms);
		break;
	case ENOBUFS:
		error_set(error, CHAOS_ERROR_NO_MEMORY, "the host has no room for another");
		break;
	case EADDRINUSE:
		error_set(error, CHAOS_ERROR_EXISTS, "another program stands in for it");
		break;

	default:
		error_errno(error, "cannot open it");
	}
	return error_prefix(error, "conduit \"%s\"", request->name);
}

/* Returns a descriptor. */
static int open_name(struct chaos_host *host, unsigned long command, const char *name,
		     int timeout_ms, struct chaos_error *error)
{
	struct noxs_ioc_conduit request = { .timeout_ms = timeout_ms };
	int64_t deadline = monotonic_ms() + timeout_ms;
	int fd;

	if (config_check_conduit(name, error))
		return -1;
	if (host->noxs < 0)
		return error_set(error, CHAOS_ERROR_UNAVAILABLE,
				 "conduits need noxs, which this host lacks");
	memcpy(request.name, name, strlen(name) + 1);
	while ((fd = ioctl(host->noxs, command, &request)) < 0 && errno == EINTR) {
		int64_t left = deadline - monotonic_ms();

		if (timeout_ms >= 0)
			request.timeout_ms = left > 0 ? left : 0;
	}
	return fd < 0 ? refuse(&request, timeout_ms, error) : fd;
}

int chaos_conduit_connect(struct chaos_host *host, const char *name, int timeout_ms,
			  struct chaos_error *error)
{
	return open_name(host, NOXS_IOC_CONNECT, name, timeout_ms, error);
}

struct chaos_standin *chaos_standin_open(struct chaos_host *host, const char *name,
					 struct chaos_error *error)
{
	struct chaos_standin *standin = malloc(sizeof(*standin));

	if (!standin) {
		error_no_memory(error);
		return NULL;
	}
	standin->fd = open_name(host, NOXS_IOC_STAND_IN, name, 0, error);
	if (standin->fd >= 0)
		return standin;
	free(standin);
	return NULL;
}

void chaos_standin_close(struct chaos_standin *standin)
{
	if (standin)
		close_fd(&standin->fd);
	free(standin);
}

int chaos_standin_fd(const struct chaos_standin *standin)
{
	return standin->fd;
}

void chaos_standin_hold(struct chaos_standin *standin, int hold)
{
	ioctl(standin->fd, NOXS_IOC_HOLD, (unsigned long)!!hold);
}

void chaos_standin_refuse(struct chaos_standin *standin)
{
	ioctl(standin->fd, NOXS_IOC_REFUSE, 0UL);
}

int chaos_standin_idle_ms(const struct chaos_standin *standin)
{
	return ioctl(standin->fd, NOXS_IOC_IDLE, 0UL);
}
