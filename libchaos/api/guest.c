// SPDX-License-Identifier: BSD-2-Clause
#include "api/guest.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "guest/act.h"
#include "guest/phase.h"
#include "state/record_config.h"

struct chaos_guest *guest_new(struct chaos_host *host, struct chaos_error *error)
{
	struct chaos_guest *guest = allocate(sizeof(*guest), error);

	if (guest)
		guest->host = host;
	return guest;
}

void chaos_guest_free(struct chaos_guest *guest)
{
	free(guest);
}

int guest_check_ours(const struct chaos_guest *guest, struct chaos_error *error)
{
	const struct record_facts *facts = &guest->status.facts;

	if (facts->token[0])
		return 0;
	if (!facts->domid)
		return error_set(error, CHAOS_ERROR_INVALID, "Domain-0 is the host, not a guest");
	return error_set(error, CHAOS_ERROR_UNSUPPORTED,
			 "domain %u was not created by chaos (use the toolstack that created it)",
			 facts->domid);
}

int guest_blame(const struct chaos_guest *guest, int failed, struct chaos_error *error)
{
	if (!failed)
		return 0;
	if (chaos_guest_name(guest))
		return error_prefix(error, "%s", chaos_guest_name(guest));
	return error_prefix(error, "domain %u", chaos_guest_id(guest));
}

int guest_open(const struct chaos_guest *guest, struct record *record, enum record_lock lock,
	       struct chaos_error *error)
{
	if (guest_check_ours(guest, error))
		return -1;
	return guest_blame(guest, act_open(guest->host, &guest->status.facts, record, lock, error),
			   error);
}

struct chaos_config *guest_open_config(const struct chaos_guest *guest, struct record *record,
				       struct chaos_error *error)
{
	struct chaos_config *config = NULL;

	if (guest_open(guest, record, RECORD_WAIT, error))
		return NULL;
	if (!act_check_listening(guest->host, record, error))
		config = record_config(record, error);
	guest_blame(guest, !config, error);
	return config;
}

int guest_find_domain(const struct chaos_guest *guest, struct domain_info *info,
		      struct chaos_error *error)
{
	cleanup_record struct record record = RECORD_CLOSED;
	int found;

	if (chaos_guest_store(guest) == CHAOS_STORE_FOREIGN) {
		if (domain_get(guest->host, chaos_guest_id(guest), info) > 0 &&
		    !strcmp(info->uuid, chaos_guest_uuid(guest)))
			return 0;
		error_set(error, CHAOS_ERROR_NOT_FOUND, "the guest no longer exists");
		return guest_blame(guest, true, error);
	}
	if (guest_open(guest, &record, RECORD_PEEK, error))
		return -1;
	found = domain_find_alive(guest->host, &record.facts, info);
	if (found < 0)
		error_errno(error, "cannot ask Xen about it");
	else if (!found)
		error_set(error, CHAOS_ERROR_ENDED, "the guest has ended");
	return guest_blame(guest, found <= 0, error);
}

const char *chaos_phase_word(enum chaos_phase phase)
{
	return phase_word(phase);
}

const char *chaos_guest_name(const struct chaos_guest *guest)
{
	return guest->status.facts.name[0] ? guest->status.facts.name : NULL;
}

const char *chaos_guest_uuid(const struct chaos_guest *guest)
{
	return guest->status.facts.uuid;
}

uint32_t chaos_guest_id(const struct chaos_guest *guest)
{
	return guest->status.facts.is_retained ? CHAOS_NO_ID : guest->status.facts.domid;
}

enum chaos_state chaos_guest_state(const struct chaos_guest *guest)
{
	return guest->status.state;
}

enum chaos_phase chaos_guest_phase(const struct chaos_guest *guest)
{
	return guest->status.facts.phase;
}

enum chaos_shell chaos_guest_shell(const struct chaos_guest *guest)
{
	return guest->status.facts.shell;
}

enum chaos_store chaos_guest_store(const struct chaos_guest *guest)
{
	return guest->status.facts.store;
}

uint64_t chaos_guest_memory_kib(const struct chaos_guest *guest)
{
	return guest->status.memory_kib;
}

uint64_t chaos_guest_shared_kib(const struct chaos_guest *guest)
{
	return guest->status.shared_kib;
}

uint32_t chaos_guest_vcpus(const struct chaos_guest *guest)
{
	return guest->status.vcpus;
}

uint64_t chaos_guest_cpu_ns(const struct chaos_guest *guest)
{
	return guest->status.cpu_ns;
}

const char *chaos_guest_step(const struct chaos_guest *guest, uint32_t index, uint64_t *ns)
{
	for (int step = 0; step < STEP_COUNT; step++) {
		if (guest->steps.ns[step] && !index--) {
			*ns = guest->steps.ns[step];
			return step_name(step);
		}
	}
	return NULL;
}

struct chaos_config *chaos_guest_config(const struct chaos_guest *guest, struct chaos_error *error)
{
	cleanup_record struct record record = RECORD_CLOSED;
	struct chaos_config *config;

	if (guest_open(guest, &record, RECORD_PEEK, error))
		return NULL;
	config = record_config(&record, error);
	guest_blame(guest, !config, error);
	return config;
}
