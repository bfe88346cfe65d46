// SPDX-License-Identifier: BSD-2-Clause
#include "guest/phase.h"

#include "base/error.h"
#include "state/lease.h"
#include "state/record_config.h"

#define TO(phase) (1U << CHAOS_PHASE_##phase)
#define TO_CAPTURED (TO(SAVING) | TO(MIGRATING) | TO(FORKING))

/* Any phase may also end. Another toolstack can unpause a guest, so a paused one may be running. */
static const struct {
	const char *word;
	unsigned int next;
} phases[] = {
	[CHAOS_PHASE_STARTING] = { "starting", TO(RUNNING) | TO(PAUSED) | TO(IN_DOUBT) },
	[CHAOS_PHASE_RUNNING] = { "running", TO(PAUSED) | TO_CAPTURED },
	[CHAOS_PHASE_PAUSED] = { "paused", TO(RUNNING) | TO_CAPTURED },
	[CHAOS_PHASE_SAVING] = { "saving", TO(RUNNING) | TO(PAUSED) },
	[CHAOS_PHASE_MIGRATING] = { "migrating", TO(RUNNING) | TO(PAUSED) | TO(IN_DOUBT) },
	[CHAOS_PHASE_IN_DOUBT] = { "in-doubt", TO(RUNNING) | TO(PAUSED) },
	[CHAOS_PHASE_RESTARTING] = { "restarting", TO(RUNNING) },
	[CHAOS_PHASE_ENDED] = { "ended", TO(RESTARTING) },
	[CHAOS_PHASE_FORKING] = { "forking", TO(RUNNING) | TO(PAUSED) },
};

const char *phase_word(enum chaos_phase phase)
{
	return (size_t)phase < COUNT_OF(phases) ? phases[phase].word : NULL;
}

bool phase_is_captured(enum chaos_phase phase)
{
	return TO_CAPTURED & (1U << phase);
}

int phase_enter(struct record *record, enum chaos_phase phase, struct chaos_error *error)
{
	enum chaos_phase before = record->facts.phase;

	if (phase != before && !((phases[before].next | TO(ENDED)) & (1U << phase)))
		return error_set(error, CHAOS_ERROR_INVALID, "a guest that is %s cannot become %s",
				 phases[before].word, phases[phase].word);
	record->facts.phase = phase;
	if (!record_save(record, NULL))
		return 0;
	record->facts.phase = before;
	return record_failed(error);
}

enum chaos_phase phase_of_domain(const struct domain_info *info)
{
	if (info->is_shut_down)
		return CHAOS_PHASE_ENDED;
	return info->is_paused ? CHAOS_PHASE_PAUSED : CHAOS_PHASE_RUNNING;
}

enum chaos_phase phase_now(const struct record *record, const struct domain_info *info)
{
	enum chaos_phase noted = record->facts.phase;

	if (domain_has_ended(&record->facts, info))
		return noted == CHAOS_PHASE_RESTARTING ? noted : CHAOS_PHASE_ENDED;
	/* A hand-over is noted as in doubt from its start, in case its process is killed. */
	if (noted == CHAOS_PHASE_IN_DOUBT)
		return lease_is_held(record) ? CHAOS_PHASE_MIGRATING : noted;
	if (noted == CHAOS_PHASE_STARTING || (phase_is_captured(noted) && lease_is_held(record)))
		return noted;
	return info->is_paused || info->is_shut_down ? CHAOS_PHASE_PAUSED : CHAOS_PHASE_RUNNING;
}
