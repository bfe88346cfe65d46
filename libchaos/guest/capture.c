// SPDX-License-Identifier: BSD-2-Clause
#include "guest/capture.h"

#include <unistd.h>

#include "base/error.h"
#include "device/disk.h"
#include "device/script.h"
#include "device/share.h"
#include "guest/act.h"
#include "guest/phase.h"
#include "guest/reap.h"
#include "guest/schedule.h"
#include "guest/suspend.h"
#include "noxs_identity.h"
#include "noxs_ioctl.h"
#include "state/lease.h"
#include "state/record_config.h"
#include "state/spool.h"
#include "store/store.h"
#include "xen/domain.h"
#include "xen/drain.h"
#include "xen/identity.h"
#include "xen/ring.h"
#include "xen/transfer.h"

static int check_forkable(const struct capture *capture, const struct domain_info *info,
			  struct chaos_error *error)
{
	const struct record_facts *facts = &capture->record->facts;

	if (!info->is_hvm)
		return error_unsupported(
			error, "only a PVH guest can be copied (create it with type = \"pvh\")");
	if (!store_of(facts)->may_fork(capture->host, facts))
		return error_unsupported(
			error,
			"the guest has not announced that it can be copied while it runs (wait "
			"until it is ready, or build it with this release's tinyx or unikernel "
			"runtime)");
	return 0;
}

static int check_running(const struct capture *capture, struct chaos_error *error)
{
	const struct record_facts *facts = &capture->record->facts;
	struct chaos_host *host = capture->host;
	struct domain_info info = { 0 };

	if (act_check_listening(host, capture->record, error))
		return -1;
	if (domain_find(host, facts, &info) > 0 && info.is_paused)
		return error_set(error, CHAOS_ERROR_INVALID,
				 "the guest is paused, so it cannot suspend (unpause it first)");
	if (capture->is_fork)
		return check_forkable(capture, &info, error);
	if (!capture->is_forced && !store_of(facts)->may_suspend(host, facts))
		return error_set(error, CHAOS_ERROR_UNSUPPORTED,
				 "the guest cannot suspend, or has not yet announced that it can "
				 "(--force asks anyway, which may crash it)");
	return 0;
}

/* At the source it is suspended already, and at the destination it has not run since it was. */
static int check_in_doubt(struct capture *capture, struct chaos_error *error)
{
	struct domain_info info;

	if (act_check_present(capture->host, capture->record, &info, error))
		return -1;
	if (capture->record->facts.phase != CHAOS_PHASE_IN_DOUBT)
		return error_set(error, CHAOS_ERROR_INVALID, "the guest is not in doubt");
	capture->is_spooled = !info.is_hvm && !info.is_shut_down;
	return 0;
}

static int check_replacement(const struct capture *capture, struct chaos_error *error)
{
	const char *part = changed_hardware(capture->config, capture->replacement);

	return part ? error_invalid(error, "the new config changes its %s, and a migration cannot",
				    part) :
		      0;
}

static int check(struct capture *capture, struct chaos_error *error)
{
	const struct record_facts *facts = &capture->record->facts;
	struct chaos_host *host = capture->host;

	if (capture->is_in_doubt ? check_in_doubt(capture, error) : check_running(capture, error))
		return -1;
	capture->config = schedule_recall(host, capture->record, AFFINITY_NONE_CHOSEN, error);
	if (!capture->config || shares_check_suspend(capture->config, facts->store, error) ||
	    (capture->replacement && check_replacement(capture, error)))
		return -1;
	capture->sender = (struct disk_sender){ capture->stream, capture->wants_base,
						.context = capture->context };
	if (disks_open(&capture->disks, facts, capture->config, error) ||
	    (!capture->is_fork &&
	     disk_sender_open(&capture->sender, facts, capture->config, error)))
		return -1;
	if (capture->config->type == CONFIG_PVH)
		return transfer_check_pvh(host, facts->domid,
					  capture->is_fork ? "copied (raise it with mem-set)" :
							     "saved (raise it with mem-set)",
					  error);
	return 0;
}

int capture_begin(struct capture *capture, enum chaos_phase phase, struct chaos_error *error)
{
	struct record *record = capture->record;

	if (check(capture, error) ||
	    (capture->is_fork && identity_ensure_pages(capture->host, record->facts.domid, error)))
		return -1;
	if (lease_begin(record) || (!capture->is_in_doubt && record_begin_suspend(record)))
		return record_failed(error);
	capture->has_begun = true;
	if (!capture->is_in_doubt && phase_enter(record, phase, error))
		return -1;
	lease_unlock(record);
	lease_attach(capture->stream, record);
	return 0;
}

int capture_describe(struct capture *capture, struct chaos_error *error)
{
	const struct record_facts *facts = &capture->record->facts;
	const struct save_guest guest = { facts->store,
					  (facts->speaks_noxs ? SAVE_SPEAKS_NOXS : 0) |
						  (facts->is_from_peer ? SAVE_FROM_PEER : 0) };

	return stream_put_guest(capture->stream, &guest, capture->replacement ?: capture->config,
				error);
}

/* Returns 1 once it is suspended, 0 while it is not, and -1. Xen has the last word. */
static int await_suspension(struct capture *capture, struct chaos_error *error)
{
	const struct record_facts *facts = &capture->record->facts;
	int status = store_of(facts)->wait(capture->host, facts,
					   NOXS_STATUS_SUSPENDED | STATUS_ENDED, STREAM_REPORT_MS);
	struct domain_info info;
	int found = status < 0 ? -1 : domain_find(capture->host, facts, &info);

	if (found < 0)
		return error_errno(error, "cannot wait for the guest");
	if (!found || info.is_dying || domain_has_ended(facts, &info))
		return error_set(error, CHAOS_ERROR_ENDED, "the guest ended before it suspended");
	if (info.is_shut_down)
		return 1;
	/* The notice was of an earlier suspend. */
	if (status & NOXS_STATUS_SUSPENDED)
		usleep(1000);
	return 0;
}

static int ask_to_suspend(struct capture *capture, struct chaos_error *error)
{
	const struct record_facts *facts = &capture->record->facts;
	int failed;

	if (lease_lock(capture->record))
		return record_lease_failed(error);
	failed = store_of(facts)->request(capture->host, facts->domid,
					  capture->is_fork ? NOXS_SHUTDOWN_FORK : "suspend");
	lease_unlock(capture->record);
	return failed ? error_errno(error, "cannot ask the guest to suspend") : 0;
}

static int suspend(void *context, struct chaos_error *error)
{
	struct capture *capture = context;
	int timeout_ms = capture->timeout_ms < 0 ? CAPTURE_DEFAULT_TIMEOUT_MS : capture->timeout_ms;
	const struct record_facts *facts = &capture->record->facts;
	int64_t deadline_ms = monotonic_ms() + timeout_ms;
	int result;

	if (stream_report(capture->stream, error))
		return -1;
	if (capture->is_in_doubt)
		return 0;
	if (ask_to_suspend(capture, error))
		return -1;
	for (result = await_suspension(capture, error); !result;
	     result = await_suspension(capture, error)) {
		if (stream_report(capture->stream, error))
			return -1;
		if (monotonic_ms() >= deadline_ms)
			return error_set(error, CHAOS_ERROR_TIMEOUT,
					 "the guest did not suspend within %g s",
					 timeout_ms / 1000.0);
		/* A guest may wait for room on its console first. */
		ring_collect(capture->host, facts);
	}
	if (result < 0)
		return -1;
	return capture->is_fork ? identity_check_forking(capture->host, facts->domid, error) : 0;
}

int capture_suspend(struct capture *capture, struct chaos_error *error)
{
	return suspend_begin(capture->record, error) ?: suspend(capture, error);
}

static int write_end(struct capture *capture, struct chaos_error *error)
{
	if (disk_sender_finish(&capture->sender, error))
		return -1;
	disk_sender_close(&capture->sender);
	if (capture->disk_states &&
	    disk_states_write(capture->disk_states, &capture->disks, capture->stream, error))
		return -1;
	return stream_put(capture->stream, SAVE_END, NULL, 0, NULL, 0, error);
}

static int await_reader(void *context, struct chaos_error *error)
{
	struct capture *capture = context;

	if (disk_sender_catch_up(&capture->sender, error))
		return -1;
	return capture->await_reader(capture->context, error);
}

static int write_spooled(const struct outgoing *domain, struct chaos_error *error)
{
	cleanup_close int fd = spool_open(&domain->record->facts);

	if (fd < 0 && errno == ENOENT)
		return error_unsupported(error, "this PV guest has not run here, and " SPOOL_FOLDER
						" could not take it as it arrived");
	if (fd < 0)
		return error_errno(error, "cannot open the guest's file in " SPOOL_FOLDER);
	return transfer_write_spooled(domain, fd, error);
}

int capture_memory(struct capture *capture, struct chaos_error *error)
{
	const struct outgoing domain = {
		capture->host,	 capture->record, flavour_of(capture->config),
		capture->stream, suspend,	  capture->is_live ? await_reader : NULL,
		capture
	};

	if (disk_sender_begin(&capture->sender, capture->is_live, error))
		return record_explain(capture->record, error);
	capture->stream->total = capture->stream->done + capture->config->memory_mib * MIB;
	if ((!capture->is_in_doubt && suspend_begin(capture->record, error)) ||
	    (capture->is_spooled ? write_spooled(&domain, error) :
				   transfer_write(&domain, error)) ||
	    write_end(capture, error))
		return record_explain(capture->record, error);
	return 0;
}

int capture_hold(struct capture *capture, struct chaos_error *error)
{
	struct record *record = capture->record;
	int result;

	if (lease_lock(record))
		return record_lease_failed(error);
	result = phase_enter(record, CHAOS_PHASE_IN_DOUBT, error);
	if (!result)
		record_end_suspend(record);
	lease_unlock(record);
	return result;
}

/* After a failure the guest is no longer this capture's to resume or to destroy. */
static int end_lease(struct capture *capture, struct chaos_error *error)
{
	capture->has_begun = false;
	return lease_end(capture->record) ? record_lease_failed(error) : 0;
}

int capture_resume(struct capture *capture, bool paused, struct chaos_error *error)
{
	struct record *record = capture->record;

	if (!capture->has_begun)
		return 0;
	if (end_lease(capture, error))
		return -1;
	if (capture->is_in_doubt)
		return 0;
	/* While the suspend's link is there, suspend_cancel() also undoes a pause. */
	if (paused &&
	    (domain_pause(capture->host, record->facts.domid) || record_end_suspend(record))) {
		error_errno(error, "cannot pause the guest");
		suspend_cancel(capture->host, record, NULL);
		return -1;
	}
	return suspend_cancel(capture->host, record, error);
}

int capture_drop(struct capture *capture, struct chaos_error *error)
{
	if (end_lease(capture, error))
		return -1;
	disks_leave_to_scripts(&capture->disks);
	if (reap_destroy(capture->host, capture->record, error))
		return -1;
	if (!drain_is_needed(&capture->record->facts, capture->config))
		return 0;
	return drain_await_domain(capture->host, &capture->record->facts, error);
}

static int remove_devices(struct capture *capture, struct chaos_error *error)
{
	const struct record_facts *facts = &capture->record->facts;

	/* Whoever finds a pending record abandoned destroys the guest. */
	if (record_begin(capture->record))
		return record_failed(error);
	/* Scripts are slow, so they wait until the guest runs at its destination. */
	if (facts->has_scripts ? scripts_disconnect(capture->host, facts->domid, capture->config) :
				 store_of(facts)->remove_devices(capture->host, facts->domid))
		return error_errno(error, "cannot remove its back ends");
	disks_await_limits(facts);
	return 0;
}

int capture_retire(struct capture *capture, struct chaos_error *error)
{
	const struct record_facts *facts = &capture->record->facts;
	bool is_drained;
	int result;

	if (lease_lock(capture->record))
		return record_lease_failed(error);
	result = remove_devices(capture, error);
	is_drained = result || !drain_is_needed(facts, capture->config) ||
		     drain_await_grants(capture->host, facts->domid);
	lease_unlock(capture->record);
	/* Its disk is slow, or it shares memory with another guest. */
	return is_drained ? result : capture_drop(capture, error);
}

void capture_release(struct capture *capture)
{
	if (capture->record->facts.phase != CHAOS_PHASE_IN_DOUBT)
		capture_resume(capture, false, NULL);
	disk_sender_close(&capture->sender);
	disks_close(&capture->disks);
	config_free(capture->config);
	capture->config = NULL;
}
