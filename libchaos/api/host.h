/* SPDX-License-Identifier: BSD-2-Clause */
/* A host for a daemon that only reads consoles. */
#ifndef API_HOST_H
#define API_HOST_H

#include "base/host.h"

/* As chaos_host_open(), but it holds no module of ours and clears nothing away. */
struct chaos_host *host_open_for_consoles(struct chaos_error *error);

#endif
