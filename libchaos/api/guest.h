/* SPDX-License-Identifier: BSD-2-Clause */
/* The handle on a guest. */
#ifndef API_GUEST_H
#define API_GUEST_H

#include "base/steps.h"
#include "xen/control.h"

struct guest_status {
	/* With the phase to show. For a domain that is not ours, also just its id, name and UUID.
	 */
	struct record_facts facts;
	enum chaos_state state;
	uint32_t vcpus;
	uint64_t memory_kib, shared_kib;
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
/* That, and act_open(). Close the record also after a failure. */
int guest_open(const struct chaos_guest *guest, struct record *record, enum record_lock lock,
	       struct chaos_error *error);
/* The same for a guest that is to be changed, and must hear of that. The caller frees its config.
 */
struct chaos_config *guest_open_config(const struct chaos_guest *guest, struct record *record,
				       struct chaos_error *error);
/* A copy of a config that is to take the place of the guest's, with the guest's identity in it. */
struct chaos_config *guest_new_config(const struct chaos_guest *guest,
				      const struct chaos_config *config, struct chaos_error *error);
/* The domain that it has now, also for Domain-0 and the guests of other toolstacks. */
int guest_find_domain(const struct chaos_guest *guest, struct domain_info *info,
		      struct chaos_error *error);
/* After a failure of any other step, put the guest's name before the message. Returns -1 or 0. */
int guest_blame(const struct chaos_guest *guest, int failed, struct chaos_error *error);

/* As the functions of chaos.h, with a way to cancel them. `progress` may be NULL. */
struct chaos_guest *guest_create(struct chaos_host *host, const struct chaos_config *config,
				 unsigned int flags, chaos_progress *progress, void *context,
				 struct chaos_error *error);
struct chaos_guest *guest_restore(struct chaos_host *host, const char *path,
				  const char *const *overrides, unsigned int flags,
				  chaos_progress *progress, void *context,
				  struct chaos_error *error);
int guest_wait_ready(const struct chaos_guest *guest, int timeout_ms, chaos_progress *progress,
		     void *context, struct chaos_error *error);
/* chaos_run() returns before a container is ready, and only then can it be copied. */
int guest_await_container(const struct chaos_guest *guest, int timeout_ms,
			  struct chaos_error *error);
int guest_wait_ended(const struct chaos_guest *guest, int timeout_ms, chaos_progress *progress,
		     void *context, struct chaos_error *error);

#endif
