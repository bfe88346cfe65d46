// SPDX-License-Identifier: BSD-2-Clause
/* Pausing, stopping and ending a guest. */
#include "api/guest.h"
#include "base/error.h"
#include "base/host.h"
#include "guest/act.h"
#include "guest/flush.h"
#include "guest/pause.h"
#include "guest/reap.h"
#include "guest/suspend.h"
#include "state/layer_file.h"
#include "state/lease.h"
#include "state/record_config.h"
#include "store/store.h"

typedef int action(struct chaos_host *host, struct record *record, struct chaos_error *error);

static int act(const struct chaos_guest *guest, enum record_lock lock, action *change,
	       struct chaos_error *error)
{
	cleanup_record struct record record = RECORD_CLOSED;

	if (guest_open(guest, &record, lock, error))
		return -1;
	return guest_blame(guest, change(guest->host, &record, error), error);
}

static int hold(struct chaos_host *host, struct record *record, struct chaos_error *error)
{
	flush_container(host, &record->facts, FLUSH_FOR_PAUSE);
	return pause_set(host, record, true, error);
}

int chaos_guest_pause(const struct chaos_guest *guest, struct chaos_error *error)
{
	return act(guest, RECORD_WAIT, hold, error);
}

static int let_run(struct chaos_host *host, struct record *record, struct chaos_error *error)
{
	return pause_set(host, record, false, error);
}

int chaos_guest_unpause(const struct chaos_guest *guest, struct chaos_error *error)
{
	return act(guest, RECORD_WAIT, let_run, error);
}

static int ask(struct chaos_host *host, struct record *record, const char *how,
	       struct chaos_error *error)
{
	if (act_check_listening(host, record, error))
		return -1;
	if (store_of(&record->facts)->request(host, record->facts.domid, how))
		return error_errno(error, "cannot ask the guest to %s", how);
	return 0;
}

static int power_off(struct chaos_host *host, struct record *record, struct chaos_error *error)
{
	enum reaped outcome = reap_if_due(host, record, error);
	struct chaos_error failure;

	if (outcome == REAP_STAYS) {
		if (!ask(host, record, "poweroff", &failure) || failure.code == CHAOS_ERROR_ENDED ||
		    failure.code == CHAOS_ERROR_NOT_FOUND)
			return 0;
		return error_set(error, failure.code, "%s", failure.message);
	}
	/* It is off already, and is now to stay so. */
	if (outcome == REAP_RESTART)
		return reap_destroy(host, record, error);
	return outcome == REAP_GONE ? 0 : -1;
}

int chaos_guest_shutdown(const struct chaos_guest *guest, struct chaos_error *error)
{
	return act(guest, RECORD_WAIT, power_off, error);
}

static int restart(struct chaos_host *host, struct record *record, struct chaos_error *error)
{
	return ask(host, record, "reboot", error);
}

int chaos_guest_reboot(const struct chaos_guest *guest, struct chaos_error *error)
{
	return act(guest, RECORD_WAIT, restart, error);
}

/* In the other phases, a save or another host may be about to use it. */
static void remove_layer_file(const struct record *record)
{
	const enum chaos_phase phase = record->facts.phase;
	cleanup_config struct chaos_config *config = NULL;

	if (record->facts.is_container && phase != CHAOS_PHASE_STARTING &&
	    phase != CHAOS_PHASE_SAVING && phase != CHAOS_PHASE_MIGRATING &&
	    phase != CHAOS_PHASE_IN_DOUBT)
		config = record_config(record, NULL);
	if (config && layer_file_of(config) && !record_is_pending(record))
		layer_file_remove(config);
}

static int destroy(struct chaos_host *host, struct record *record, struct chaos_error *error)
{
	struct chaos_error failure = { .message = "" };
	int failed;

	flush_container(host, &record->facts, FLUSH_FOR_DESTROY);
	remove_layer_file(record);
	failed = reap_destroy(host, record, &failure);
	if (!failed && !failure.code)
		return 0;
	return error_set(error, failure.code, "%s%s",
			 failed ? "" : "it is destroyed, but a teardown failed: ", failure.message);
}

int chaos_guest_destroy(const struct chaos_guest *guest, struct chaos_error *error)
{
	int result = act(guest, RECORD_SEIZE, destroy, error);

	if (!result && guest->status.facts.phase == CHAOS_PHASE_RESTARTING)
		reap_successor(guest->host, guest->status.facts.token);
	return result;
}

/* What is left to do is then the same as after a kill. */
static int cancel(struct chaos_host *host, struct record *record, struct chaos_error *error)
{
	if (record_is_pending(record))
		return reap_destroy(host, record, error);
	if (record->facts.phase == CHAOS_PHASE_ENDED || !lease_is_held(record))
		return 0;
	if (lease_revoke(record))
		return record_failed(error);
	return suspend_is_unfinished(record) ? suspend_cancel(host, record, error) : 0;
}

int chaos_guest_cancel(const struct chaos_guest *guest, struct chaos_error *error)
{
	return act(guest, RECORD_SEIZE, cancel, error);
}

static int waive_ready(struct chaos_host *host, struct record *record, struct chaos_error *error)
{
	(void)host;
	record->facts.needs_ready = false;
	return record_save(record, NULL) ? record_failed(error) : 0;
}

int chaos_guest_waive_ready(const struct chaos_guest *guest, struct chaos_error *error)
{
	return act(guest, RECORD_WAIT, waive_ready, error);
}
