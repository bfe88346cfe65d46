// SPDX-License-Identifier: BSD-2-Clause
#include "guest/reap.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/error.h"
#include "device/device.h"
#include "device/disk.h"
#include "device/hold.h"
#include "device/layer.h"
#include "guest/adoption.h"
#include "guest/ending.h"
#include "guest/exit.h"
#include "guest/keep.h"
#include "guest/phase.h"
#include "guest/sharing.h"
#include "guest/suspend.h"
#include "guest/templates.h"
#include "state/folders.h"
#include "state/journal.h"
#include "state/layer_folder.h"
#include "state/lease.h"
#include "state/logfile.h"
#include "state/record_config.h"
#include "state/spool.h"
#include "store/store.h"
#include "xen/dying.h"
#include "xen/ring.h"

/* Paused, the guest cannot add to its console or its status after the last look at them. */
static void take_last_look(struct chaos_host *host, struct record *record,
			   const struct domain_info *info)
{
	const struct record_facts *facts = &record->facts;
	const struct store *store = store_of(facts);
	int status = NOXS_ENDED_DESTROYED;

	domain_pause(host, info->id);
	if (facts->noted & NOTED_NO_LOG) {
		ring_begin_log(host, facts);
	} else {
		ring_collect(host, facts);
		/* Even a silent guest leaves a log, for whoever is about to read it. */
		logfile_append(host, facts->name, "", 0);
	}
	ending_announce(host, record, info);
	/* One that is suspended goes on elsewhere. */
	if (facts->is_container && !info->is_shut_down)
		exit_note(host, &record->facts);
	if (!store->remember)
		return;
	if (facts->noted & NOTED_READY)
		status |= NOXS_STATUS_READY;
	if (domain_has_ended(facts, info))
		status |= NOXS_ENDED_SHUTDOWN | info->shutdown_code;
	store->remember(host, facts, status);
}

/* Unless the id has come to be another domain's. */
static int close_store(struct chaos_host *host, const struct record *record,
		       struct chaos_error *complaint)
{
	const struct record_facts *facts = &record->facts;
	const struct store *store = store_of(facts);
	struct domain_info info;
	int found;

	if (!store)
		return 0;
	found = domain_get(host, facts->domid, &info);
	if (found < 0)
		return -1;
	if (found && !info.is_dying)
		return 0;
	ending_tear_down(host, record, complaint);
	if (store->close(host, facts->domid))
		return -1;
	disks_await_limits(facts);
	return 0;
}

static int remove_domain(struct chaos_host *host, struct record *record, struct chaos_error *error)
{
	struct domain_info info;
	int found = domain_find(host, &record->facts, &info);

	if (found > 0 && record->facts.started_ms && !info.is_dying)
		take_last_look(host, record, &info);
	else
		ring_begin_log(host, &record->facts);
	/* A dying domain gets the call too: it resumes a destroy that was interrupted. */
	if (found < 0 || (found && dying_begin(host, &info, record->facts.token) && errno != ESRCH))
		return error_errno(error, "cannot destroy the domain");
	return close_store(host, record, error) ?
		       error_errno(error, "cannot remove its back ends") :
		       0;
}

static int remove_with_devices(struct chaos_host *host, struct record *record,
			       struct chaos_error *error)
{
	if (remove_domain(host, record, error))
		return -1;
	devices_do_recorded(host, record, DEVICE_RELEASE);
	return 0;
}

/* The guest is retained even if its layer cannot be. It is let go with the devices. */
static int remove_but_layer(struct chaos_host *host, struct record *record)
{
	const struct record_facts *facts = &record->facts;
	cleanup_close int layer =
		facts->is_container ? layer_keep(host, facts, &container_layer, NULL) : -1;
	int result = remove_with_devices(host, record, NULL);

	if (layer >= 0)
		close_fd(&(int){ layer_keep(host, facts, &container_layer, NULL) });
	return result;
}

/* Each step can be repeated, after a kill. */
static enum reaped retain(struct chaos_host *host, struct record *record)
{
	struct record_facts *facts = &record->facts;

	if (facts->is_retained == RETAINED)
		return REAP_STAYS;
	facts->is_retained = RETAINING;
	if (record_save(record, NULL) ||
	    (record_link(record, FOLDER_RETAINED, facts->token) && errno != EEXIST) ||
	    remove_but_layer(host, record))
		return REAP_FAILED;
	/* If this fails, the host's next boot shows it as killed. */
	layer_folder_note(record);
	facts->is_retained = RETAINED;
	return record_save(record, NULL) ? REAP_FAILED : REAP_STAYS;
}

/* A restart that was cut short may have moved the name. If a successor has it, all is done. */
static bool regain_identity(const struct record *record)
{
	const struct record_facts *facts = &record->facts;

	record_link(record, FOLDER_NAMES, facts->name);
	record_link(record, FOLDER_UUIDS, facts->uuid);
	return record_has_link(record, FOLDER_NAMES, facts->name);
}

/* The earlier run's record, if a restart has yet to erase it. Its restarter may hold its lock. */
static bool open_predecessor(struct chaos_host *host, const struct record *record,
			     struct record *predecessor)
{
	const char *token = record->facts.predecessor;

	predecessor->fd = -1;
	return *token &&
	       !record_open(predecessor, host->run, FOLDER_RESTARTING, token, RECORD_PEEK);
}

int reap_destroy(struct chaos_host *host, struct record *record, struct chaos_error *error)
{
	const struct record_facts *facts = &record->facts;
	struct record predecessor;
	bool is_failed_restart = open_predecessor(host, record, &predecessor);
	int result;

	if (is_failed_restart && !record_is_pending(record)) {
		record_begin(&predecessor);
		devices_do_recorded(host, &predecessor, DEVICE_RELEASE);
		record_erase(&predecessor);
		is_failed_restart = false;
	}
	/* A full /run must not make a guest immortal, so this may fail. */
	record_begin(record);
	if (lease_is_held(record)) {
		phase_enter(record, CHAOS_PHASE_ENDED, NULL);
		lease_revoke(record);
	}
	spool_remove(facts);
	result = facts->is_retained == RETAINED ? 0 : remove_with_devices(host, record, error);
	if (facts->is_retained && facts->is_container)
		layer_let_go(facts, &container_layer);
	/* If the lender is busy, this record stays pending for a later try. */
	if (!result && facts->lender[0] && sharing_end_loan(host, facts->lender, RECORD_TRY))
		result = error_errno(error, "cannot give the forked guest its memory back");
	/* Nobody would let its template go later. */
	if (facts->shares && !host->on_template && !daemon_is_running(host->run, "chaosd"))
		templates_expire(host, 0);
	/* Before the name is free, so that its next holder's events come after. */
	if (!result && !is_failed_restart && facts->started_ms &&
	    record_has_link(record, FOLDER_NAMES, facts->name))
		journal_add(host->run, CHAOS_EVENT_DESTROYED, facts);
	if (!result && record_erase(record))
		result = error_errno(error, "cannot remove its record");
	if (!result && is_failed_restart)
		regain_identity(&predecessor);
	record_close(&predecessor);
	return result;
}

int reap_for_restart(struct chaos_host *host, struct record *record, struct chaos_error *error)
{
	const struct record_facts *facts = &record->facts;
	struct chaos_error failure;
	struct domain_info info;

	if (record_link(record, FOLDER_RESTARTING, facts->token) && errno != EEXIST)
		return record_failed(error);
	/* If it cannot be kept, it goes: the restart matters more. */
	if (domain_find_alive(host, facts, &info) > 0 &&
	    ending_action(facts, &info) == CONFIG_RENAME_RESTART &&
	    keep_ended_domain(host, record, &failure))
		ending_complain(host, facts, "the ended domain is not kept", &failure);
	return remove_domain(host, record, error);
}

static enum reaped decide_after_ending(struct chaos_host *host, struct record *record,
				       const struct domain_info *info)
{
	const struct record_facts *facts = &record->facts;
	enum config_action action = ending_action(facts, info);

	if ((action == CONFIG_COREDUMP_DESTROY || action == CONFIG_COREDUMP_RESTART) &&
	    ending_dump_core(host, record))
		return errno == ESRCH ? REAP_GONE : REAP_FAILED;
	if (action == CONFIG_PRESERVE) {
		if (info->shutdown_code == SHUTDOWN_suspend)
			devices_do_recorded(host, record, DEVICE_STOP);
		return REAP_STAYS;
	}
	if (action == CONFIG_RETAIN)
		return retain(host, record);
	if (action == CONFIG_DESTROY || action == CONFIG_COREDUMP_DESTROY)
		return REAP_GONE;
	/* Whoever waited for a guest that never got ready has been told that its creation failed.
	 */
	if (facts->needs_ready && !(facts->noted & NOTED_READY))
		return REAP_GONE;
	phase_enter(record, CHAOS_PHASE_RESTARTING, NULL);
	return REAP_RESTART;
}

/* REAP_GONE here means that it is yet to be made so. */
static enum reaped decide(struct chaos_host *host, struct record *record)
{
	const struct record_facts *facts = &record->facts;
	struct domain_info info;
	int found;

	if (lease_is_held(record))
		return REAP_STAYS;
	if (record_is_pending(record))
		return REAP_GONE;
	if (record_has_link(record, FOLDER_RESTARTING, facts->token))
		return regain_identity(record) ? REAP_RESTART : REAP_GONE;
	if (facts->is_retained)
		return retain(host, record);
	if (suspend_is_unfinished(record))
		suspend_cancel(host, record, NULL);
	else if (record_is_suspending(record))
		record_end_suspend(record); /* in doubt, so it stays as it is */
	found = domain_find_alive(host, facts, &info);
	if (found <= 0)
		return found ? REAP_FAILED : REAP_GONE;
	exit_if_late(host, record, &info);
	ending_announce(host, record, &info);
	return domain_has_ended(facts, &info) ? decide_after_ending(host, record, &info) :
						REAP_STAYS;
}

enum reaped reap_if_due(struct chaos_host *host, struct record *record, struct chaos_error *error)
{
	enum reaped outcome;

	if (adoption_is_unfinished(&record->facts) && adoption_resume(host, record))
		return error_errno(error, "cannot finish adopting the guest");
	outcome = decide(host, record);
	if (outcome == REAP_FAILED)
		return error_errno(error, "cannot ask Xen about domain %u", record->facts.domid);
	return outcome == REAP_GONE && reap_destroy(host, record, error) ? REAP_FAILED : outcome;
}

static enum reaped reap_with(enum record_lock lock, struct chaos_host *host, const char *folder,
			     const char *key, struct chaos_error *error)
{
	struct record record;
	enum reaped outcome;

	if (record_open(&record, host->run, folder, key, lock))
		return errno == ENOENT ? REAP_GONE : record_open_failed(error);
	outcome = reap_if_due(host, &record, error);
	/* A rename that was cut short leaves the other name linked. */
	if (outcome != REAP_GONE && !strcmp(folder, FOLDER_NAMES) &&
	    strcmp(key, record.facts.name) != 0) {
		record_unlink(&record, folder, key);
		outcome = REAP_GONE;
	}
	record_close(&record);
	return outcome;
}

enum reaped reap_key(struct chaos_host *host, const char *folder, const char *key,
		     struct chaos_error *error)
{
	return reap_with(RECORD_SEIZE, host, folder, key, error);
}

void reap_key_if_free(struct chaos_host *host, const char *folder, const char *key)
{
	reap_with(RECORD_TRY, host, folder, key, NULL);
}

enum reaped reap_after_lease(struct chaos_host *host, const char *token, struct chaos_error *error)
{
	return reap_with(RECORD_WAIT, host, FOLDER_DOMAINS, token, error);
}

static void reap_pending(const char *token, void *context)
{
	struct chaos_host *host = context;
	struct record record;

	if (record_open(&record, host->run, FOLDER_PENDING, token, RECORD_TRY))
		return;
	/* Its owner may have finished between the open and the lock. */
	if (record_is_pending(&record) && !adoption_is_unfinished(&record.facts)) {
		reap_destroy(host, &record, NULL);
		/* Other holds are taken only once the record names them, and so go with it. */
		holds_sweep(host->run, FOLDER_ADDRESSES);
	} else if (record_is_suspending(&record) || adoption_is_unfinished(&record.facts)) {
		reap_if_due(host, &record, NULL);
	}
	record_close(&record);
}

struct search {
	struct chaos_host *host;
	const char *token;
};

static bool peek_at_pending(struct chaos_host *host, const char *token, struct record *record)
{
	if (record_open(record, host->run, FOLDER_PENDING, token, RECORD_PEEK))
		return false;
	record_close(record);
	return true;
}

static void reap_if_successor(const char *token, void *context)
{
	const struct search *search = context;
	struct record record;

	if (peek_at_pending(search->host, token, &record) &&
	    !strcmp(record.facts.predecessor, search->token))
		reap_after_lease(search->host, token, NULL);
}

void reap_successor(struct chaos_host *host, const char *token)
{
	folder_visit(host->run, FOLDER_PENDING, reap_if_successor, &(struct search){ host, token });
}

static void reap_if_holder(const char *token, void *context)
{
	const struct search *search = context;
	struct record record;

	if (peek_at_pending(search->host, token, &record) &&
	    !strcmp(record.facts.lender, search->token))
		reap_pending(token, search->host);
}

void reap_holders(struct chaos_host *host, const char *lender)
{
	folder_visit(host->run, FOLDER_PENDING, reap_if_holder, &(struct search){ host, lender });
}

struct shell_reaping {
	struct chaos_host *host;
	bool found_any;
};

static void reap_shell(const char *token, void *context)
{
	struct shell_reaping *reaping = context;
	struct chaos_host *host = reaping->host;
	struct record record;

	if (record_open(&record, host->run, FOLDER_SHELLS, token, RECORD_WAIT))
		return;
	reaping->found_any = true;
	reap_destroy(host, &record, NULL);
	record_close(&record);
}

/* Destroying all before waiting for any lets the back ends go in parallel. */
static void kill_shell(const char *token, void *context)
{
	struct chaos_host *host = context;
	struct record record;
	struct domain_info info;

	if (record_open(&record, host->run, FOLDER_SHELLS, token, RECORD_PEEK))
		return;
	if (domain_find(host, &record.facts, &info) > 0)
		domain_destroy(host, info.id);
	record_close(&record);
}

int reap_claim_shells(struct chaos_host *host, bool wait)
{
	int fd = openat(host->run, FOLDER_SHELLS, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	struct shell_reaping reaping = { .host = host };

	if (fd < 0 || TEMP_FAILURE_RETRY(flock(fd, LOCK_EX | (wait ? 0 : LOCK_NB)))) {
		close_fd(&fd);
		return -1;
	}
	folder_visit(fd, ".", kill_shell, host);
	folder_visit(fd, ".", reap_shell, &reaping);
	if (reaping.found_any)
		holds_sweep(host->run, FOLDER_ADDRESSES);
	dying_make_room(host, DYING_ALL_PAGES);
	return fd;
}

void reap_abandoned(struct chaos_host *host)
{
	int shells = reap_claim_shells(host, false);

	close_fd(&shells);
	folder_visit(host->run, FOLDER_PENDING, reap_pending, host);
}
