/* SPDX-License-Identifier: BSD-2-Clause */
/* What the command line tells tlsproxy. */
#ifndef TLSPROXY_SETTINGS_H
#define TLSPROXY_SETTINGS_H

#include <lwip/ip4_addr.h>

#include "core/span.h"

struct settings {
	uint16_t port;
	ip4_addr_t backend;
	uint16_t backend_port;
	struct span backend_name;
	uint64_t handshake_time, idle_time;
};

/* A missing or bad one is fatal. */
struct settings settings_from_cmdline(void);

#endif /* TLSPROXY_SETTINGS_H */
