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
#include "store/conduit.h"

struct chaos_standin {
	int fd;
};

static int refuse(const char *name, int timeout_ms, struct chaos_error *error)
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
	return error_prefix(error, "conduit \"%s\"", name);
}

static int check(struct chaos_host *host, const char *name, struct chaos_error *error)
{
	if (config_check_conduit(name, error))
		return -1;
	if (host->noxs < 0)
		return error_unavailable(error, "conduits need noxs, which this host lacks");
	return 0;
}

int chaos_conduit_connect(struct chaos_host *host, const char *name, int timeout_ms,
			  struct chaos_error *error)
{
	int fd;

	if (check(host, name, error))
		return -1;
	fd = conduit_connect(host->noxs, name, 0, timeout_ms);
	return fd < 0 ? refuse(name, timeout_ms, error) : fd;
}

struct chaos_standin *chaos_standin_open(struct chaos_host *host, const char *name,
					 struct chaos_error *error)
{
	cleanup_free struct chaos_standin *standin = allocate(sizeof(*standin), error);

	if (!standin || check(host, name, error))
		return NULL;
	standin->fd = conduit_stand_in(host->noxs, name, 0, 0);
	if (standin->fd >= 0)
		return take_pointer(standin);
	refuse(name, 0, error);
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

int chaos_standin_accept(struct chaos_standin *standin, struct chaos_error *error)
{
	int fd = ioctl(standin->fd, NOXS_IOC_ACCEPT, 0UL);

	if (fd < 0 && errno == EAGAIN)
		return error_set(error, CHAOS_ERROR_TIMEOUT, "no caller waits");
	return fd < 0 ? error_errno(error, "cannot take the call") : fd;
}

int chaos_standin_idle_ms(const struct chaos_standin *standin)
{
	return ioctl(standin->fd, NOXS_IOC_IDLE, 0UL);
}
