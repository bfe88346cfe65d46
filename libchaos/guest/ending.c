// SPDX-License-Identifier: BSD-2-Clause
#include "guest/ending.h"

#include <stdio.h>
#include <string.h>

#include "device/script.h"
#include "guest/exit.h"
#include "guest/phase.h"
#include "guest/sharing.h"
#include "noxs_ioctl.h"
#include "state/journal.h"
#include "state/lease.h"
#include "state/logfile.h"
#include "store/store.h"
#include "xen/core.h"
#include "xen/ring.h"

#define SETTLE_MS 1000

/* Any other reason counts as a crash, such as a suspend that nobody asked the guest for. */
static const struct ending {
	int reason;
	enum config_event key;
	enum chaos_event_kind event;
} endings[] = {
	{ SHUTDOWN_crash, CONFIG_ON_CRASH, CHAOS_EVENT_CRASHED },
	{ SHUTDOWN_poweroff, CONFIG_ON_POWEROFF, CHAOS_EVENT_POWERED_OFF },
	{ SHUTDOWN_reboot, CONFIG_ON_REBOOT, CHAOS_EVENT_REBOOTED },
	{ SHUTDOWN_watchdog, CONFIG_ON_WATCHDOG, CHAOS_EVENT_WATCHDOG },
	{ SHUTDOWN_soft_reset, CONFIG_ON_REBOOT, CHAOS_EVENT_REBOOTED },
};

static const struct ending *ending_of(const struct domain_info *info)
{
	for (size_t i = 0; i < COUNT_OF(endings); i++)
		if (info->shutdown_code == endings[i].reason)
			return &endings[i];
	return &endings[0];
}

bool ending_is_soft_reset(const struct record_facts *facts, const struct domain_info *info)
{
	return info->shutdown_code == SHUTDOWN_soft_reset && info->is_hvm &&
	       facts->store == CHAOS_STORE_XENSTORE;
}

enum config_action ending_action(const struct record_facts *facts, const struct domain_info *info)
{
	if (facts->is_kept)
		return CONFIG_PRESERVE;
	return ending_is_soft_reset(facts, info) ? CONFIG_RESTART : facts->on[ending_of(info)->key];
}

static void announce_exhaustion(struct chaos_host *host, struct record_facts *facts)
{
	struct chaos_error why;

	if (!sharing_was_exhausted(host, facts, &why))
		return;
	ending_complain(host, facts, "stopped for too little memory", &why);
	if (facts->exit_cause == CHAOS_EXIT_KILLED)
		facts->exit_cause = CHAOS_EXIT_OUT_OF_MEMORY;
	journal_add(host->run, CHAOS_EVENT_OUT_OF_MEMORY, facts);
}

void ending_announce(struct chaos_host *host, struct record *record, const struct domain_info *info)
{
	struct record_facts *facts = &record->facts;
	bool ended = domain_has_ended(facts, info);
	uint8_t before = facts->noted;

	if (!facts->started_ms || (before & NOTED_ENDED))
		return;
	if (!(before & NOTED_READY)) {
		/* The module may hear of an end a moment after Xen shows it, and of "ready" with
		 * it. */
		bool settle = ended && info->shutdown_code != SHUTDOWN_suspend;
		int status = store_of(facts)->wait(host, facts, NOXS_STATUS_READY | STATUS_ENDED,
						   settle ? SETTLE_MS : 0);

		if (status >= 0 && (status & NOXS_STATUS_READY)) {
			facts->noted |= NOTED_READY;
			journal_add(host->run, CHAOS_EVENT_READY, facts);
		}
	}
	if (ended) {
		facts->noted |= NOTED_ENDED;
		facts->ended_ms = monotonic_ms();
		/* The module takes a last look at the guest's keys before it tells of the end. */
		if (facts->store == CHAOS_STORE_NOXS && info->shutdown_code != SHUTDOWN_suspend)
			noxs_store.wait(host, facts, STATUS_ENDED, SETTLE_MS);
		exit_note(host, facts);
		if (info->shutdown_code == SHUTDOWN_crash)
			announce_exhaustion(host, facts);
		journal_add(host->run, ending_of(info)->event, facts);
	}
	if (facts->noted != before)
		phase_enter(record, ended ? CHAOS_PHASE_ENDED : facts->phase, NULL);
}

static void add_to_log(struct chaos_host *host, const struct record_facts *facts, const char *what,
		       const struct chaos_error *error)
{
	char line[sizeof(error->message) + 64];

	snprintf(line, sizeof(line), "\nchaos: %s: %s\n", what, error->message);
	logfile_append(host, facts->name, line, strlen(line));
}

void ending_complain(struct chaos_host *host, const struct record_facts *facts, const char *what,
		     const struct chaos_error *error)
{
	if (facts->noted & NOTED_NO_LOG)
		return;
	ring_collect(host, facts);
	add_to_log(host, facts, what, error);
}

void ending_tear_down(struct chaos_host *host, const struct record *record,
		      struct chaos_error *complaint)
{
	const struct record_facts *facts = &record->facts;
	struct chaos_error failure;

	if (!scripts_tear_down(host, record, &failure))
		return;
	if (facts->started_ms && !(facts->noted & NOTED_NO_LOG))
		add_to_log(host, facts, "a teardown failed", &failure);
	error_set(complaint, failure.code, "%s", failure.message);
}

int ending_dump_core(struct chaos_host *host, struct record *record)
{
	struct chaos_error error;
	int failed;

	if (record->facts.noted & NOTED_DUMPED)
		return 0;
	if (!lease_begin(record))
		lease_unlock(record);
	failed = core_dump(host, record, &error);
	if (lease_end(record))
		return -1;
	if (failed)
		ending_complain(host, &record->facts, "no core dump", &error);
	record->facts.noted |= NOTED_DUMPED;
	record_save(record, NULL);
	return 0;
}

const char *ending_word(int status)
{
	if (!(status & NOXS_ENDED_SHUTDOWN))
		return "was destroyed";
	switch (status & NOXS_ENDED_REASON_MASK) {
	case SHUTDOWN_poweroff:
		return "powered off";
	case SHUTDOWN_reboot:
	case SHUTDOWN_soft_reset:
		return "rebooted";
	default:
		return "crashed";
	}
}
