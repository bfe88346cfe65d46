/* SPDX-License-Identifier: BSD-2-Clause */
/* The handle on a guest. */
#ifndef API_GUEST_H
#define API_GUEST_H

#include "base/steps.h"
#include "base/host.h"
#include "state/record.h"

struct guest_status {
	/* With the phase to show. For a domain that is not ours, also just its id, name and UUID.
	 */
	struct record_facts facts;
	enum chaos_state state;
	uint32_t vcpus;
	uint64_t memory_kib;
	uint64_t cpu_ns;
};

struct chaos_guest {
	struct chaos_host *host;
	struct guest_status status;
	struct steps steps; /* of the create that made the handle, or zero */
};

struct chaos_guest *guest_new(struct chaos_host *host, struct chaos_error *error);
/* Refuse Domain-0 and the guests of other toolstacks. */
int guest_check_ours(const struct chaos_guest *guest, struct chaos_error *error);

#endif
