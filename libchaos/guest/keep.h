/* SPDX-License-Identifier: BSD-2-Clause */
/* rename-restart: keeping an ended guest's domain under another name. */
#ifndef GUEST_KEEP_H
#define GUEST_KEEP_H

#include "base/host.h"
#include "state/record.h"

/*
 * Move the domain of a locked record to a new one, named NAME-DOMID, without its devices.
 * The one that an earlier run left goes, so that a guest cannot fill the host by crashing.
 */
int keep_ended_domain(struct chaos_host *host, struct record *record, struct chaos_error *error);

#endif
