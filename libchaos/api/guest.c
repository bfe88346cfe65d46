// SPDX-License-Identifier: BSD-2-Clause
#include "api/guest.h"

#include <stdlib.h>

#include "base/error.h"
#include "api/act.h"
#include "state/record_config.h"

struct chaos_guest *guest_new(struct chaos_host *host, struct chaos_error *error)
{
	struct chaos_guest *guest = calloc(1, sizeof(*guest));

	if (guest)
		guest->host = host;
	else
		error_no_memory(error);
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
	return guest->status.facts.domid;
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

static int read_config(struct chaos_host *host, struct record *record, void *config,
		       struct chaos_error *error)
{
	(void)host;
	*(struct chaos_config **)config = record_config(record, error);
	return *(struct chaos_config **)config ? 0 : -1;
}

struct chaos_config *chaos_guest_config(const struct chaos_guest *guest, struct chaos_error *error)
{
	struct chaos_config *config = NULL;

	act_peek(guest, read_config, &config, error);
	return config;
}
