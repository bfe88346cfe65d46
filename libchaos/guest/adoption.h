/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Taking over a guest that xl started.
 *
 * Its record is pending and has `is_adopting` throughout. While the record has no domain id, the
 * guest is xl's and untouched, and the usual cure for a pending record only drops its claims.
 * Writing the id makes the guest ours. What follows may be done twice, so whoever finds such a
 * record finishes it.
 */
#ifndef GUEST_ADOPTION_H
#define GUEST_ADOPTION_H

#include "base/host.h"
#include "state/libxl_data.h"
#include "state/record.h"

static inline bool adoption_is_unfinished(const struct record_facts *facts)
{
	return facts->is_adopting && facts->domid;
}

/*
 * These need the record's lock, and the first also libxl's, which it may release. They return -1
 * with errno. If the domain has gone, they succeed and leave the record pending.
 */
int adoption_finish(struct chaos_host *host, struct record *record, struct libxl_data *data);
int adoption_resume(struct chaos_host *host, struct record *record);

#endif
