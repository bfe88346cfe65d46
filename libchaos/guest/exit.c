// SPDX-License-Identifier: BSD-2-Clause
#include "guest/exit.h"

#include <string.h>

#include "guest/ending.h"
#include "guest/flush.h"
#include "store/store.h"

/* A paused guest, or one that is running, stops only once Xen has got round to its vCPUs. */
#define POWER_OFF_MS 1000

static struct chaos_exit read_exit(struct chaos_host *host, uint32_t domid)
{
	const struct noxs_ioc_device sysctl = { domid, NOXS_DEVICE_SYSCTL, 0 };
	char text[NOXS_FRONT_TEXT], *rest = NULL;
	struct noxs_keys front = { .text = text, .capacity = sizeof(text) };
	const char *value = noxs_store.read(host, sysctl, NULL, &front) ?
				    NULL :
				    noxs_keys_get(&front, NOXS_SYSCTL_EXIT);
	unsigned long status = value ? strtoul(value, &rest, 10) : 0;

	if (rest == value || status > UINT8_MAX)
		return (struct chaos_exit){ CHAOS_EXIT_NONE, 0 };
	return (struct chaos_exit){ strcmp(rest, ",oom") ? CHAOS_EXIT_ITSELF :
							   CHAOS_EXIT_OUT_OF_MEMORY,
				    (int)status };
}

static void note(struct record_facts *facts, struct chaos_exit exit)
{
	if (facts->exit_cause)
		return;
	facts->exit_cause = exit.cause;
	facts->exit_status = exit.status;
}

void exit_note(struct chaos_host *host, struct record_facts *facts)
{
	if (facts->exit_cause || facts->store != CHAOS_STORE_NOXS)
		return;
	note(facts, read_exit(host, facts->domid));
	if (facts->is_container)
		note(facts, (struct chaos_exit){ CHAOS_EXIT_KILLED, EXIT_KILLED });
}

int exit_force(struct chaos_host *host, struct record *record, struct chaos_exit exit)
{
	note(&record->facts, exit);
	return record_save(record, NULL) ?: domain_power_off(host, record->facts.domid);
}

int64_t exit_deadline_ms(const struct record_facts *facts)
{
	if (!facts->timeout_s || !facts->started_ms || (facts->noted & NOTED_ENDED))
		return 0;
	return (facts->timed_from_ms ?: facts->started_ms) + facts->timeout_s * 1000LL;
}

void exit_if_late(struct chaos_host *host, struct record *record, struct domain_info *info)
{
	const struct record_facts *facts = &record->facts;
	struct patience patience = { .limit_ms = POWER_OFF_MS };
	int64_t deadline_ms = exit_deadline_ms(facts);
	struct chaos_error why;

	if (!deadline_ms || monotonic_ms() < deadline_ms || info->is_shut_down ||
	    facts->phase == CHAOS_PHASE_IN_DOUBT)
		return;
	flush_container(host, facts, FLUSH_FOR_POWER_OFF);
	if (exit_force(host, record, (struct chaos_exit){ CHAOS_EXIT_TIMED_OUT, EXIT_TIMED_OUT }))
		return;
	while (domain_find(host, facts, info) > 0 && !info->is_shut_down &&
	       !patience_nap(&patience))
		;
	error_set(&why, CHAOS_ERROR_TIMEOUT, "it ran for its timeout of %u s", facts->timeout_s);
	ending_complain(host, facts, "stopped", &why);
}
