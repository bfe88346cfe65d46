// SPDX-License-Identifier: BSD-2-Clause
#include "store/conduit.h"

#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>

#include "base/system.h"

int conduit_connect(int noxs, const char *name, uint32_t domid, int timeout_ms)
{
	struct noxs_ioc_conduit request = { .timeout_ms = timeout_ms, .domid = domid };
	int64_t deadline = monotonic_ms() + timeout_ms;
	int fd;

	strlcpy(request.name, name, sizeof(request.name));
	while ((fd = ioctl(noxs, NOXS_IOC_CONNECT, &request)) < 0 && errno == EINTR)
		if (timeout_ms >= 0)
			request.timeout_ms = MAX(deadline - monotonic_ms(), 0);
	return fd;
}

int conduit_stand_in(int noxs, const char *name, uint32_t domid, unsigned int order)
{
	struct noxs_ioc_conduit request = { .domid = domid, .order = order };

	strlcpy(request.name, name, sizeof(request.name));
	return ioctl(noxs, NOXS_IOC_STAND_IN, &request);
}
