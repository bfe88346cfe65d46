/* SPDX-License-Identifier: BSD-2-Clause */
/* The toolstack's end of a guest's sysctl device. */
#ifndef NOXS_SYSCTL_H
#define NOXS_SYSCTL_H

#include "host.h"

/* Refuse a host that has no noxs. */
int sysctl_check_host(const struct chaos_host *host, struct chaos_error *error);
int sysctl_add(struct chaos_host *host, uint32_t domid, struct chaos_error *error);
/* `how` is a value of NOXS_SYSCTL_SHUTDOWN. */
int sysctl_request_shutdown(struct chaos_host *host, uint32_t domid, const char *how,
			    struct chaos_error *error);

#endif
