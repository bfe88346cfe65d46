// SPDX-License-Identifier: BSD-2-Clause
#include "guest/bake.h"

#include <stdio.h>
#include <string.h>

#include "xen/identity.h"
#include "base/error.h"
#include "base/system.h"
#include "state/logfile.h"
#include "xen/ring.h"
#include "api/create.h"
#include "guest/ending.h"
#include "guest/reap.h"
#include "noxs_identity.h"
#include "format/page_file.h"
#include "xen/pvh.h"
#include "state/lease.h"
#include "state/record_config.h"

#define DEFAULT_TIMEOUT_MS 60000
#define DRAIN_MS 20 /* no daemon serves its console */

/* The config that it boots with. It borrows the rest from the image's. */
struct trial {
	struct chaos_config config;
	struct config_vif vifs[CONFIG_VIFS_MAX];
	char name[CONFIG_NAME_MAX + 1];
	char cmdline[CONFIG_CMDLINE_MAX + 1];
};

static int describe_trial(struct trial *trial, const struct baked *baked, struct chaos_error *error)
{
	const struct chaos_config *config = baked->config;

	trial->config = *config;
	trial->config.name = trial->name;
	trial->config.cmdline = trial->cmdline;
	trial->config.vifs = trial->vifs;
	trial->config.uuid[0] = '\0';
	for (uint32_t i = 0; i < config->vif_count; i++) {
		trial->vifs[i] = config->vifs[i];
		trial->vifs[i].mac[0] = trial->vifs[i].vifname[0] = '\0';
	}
	snprintf(trial->name, sizeof(trial->name), CHAOS_BAKING_PREFIX "%s", baked->name);
	if (snprintf(trial->cmdline, sizeof(trial->cmdline), NOXS_BAKE_WORD " %s",
		     config->cmdline ?: "") > CONFIG_CMDLINE_MAX)
		return error_set(error, CHAOS_ERROR_INVALID,
				 "the command line is past the limit of %zu bytes for a bake",
				 CONFIG_CMDLINE_MAX - sizeof(NOXS_BAKE_WORD));
	return 0;
}

static int await_ready(const struct oven *oven, const struct record_facts *facts,
		       struct chaos_error *error)
{
	int timeout_ms = oven->timeout_ms < 0 ? DEFAULT_TIMEOUT_MS : oven->timeout_ms;
	int64_t deadline_ms = monotonic_ms() + timeout_ms;

	store_announce_wait(oven->host, facts, timeout_ms);
	do {
		int status = store_of(facts)->wait(oven->host, facts,
						   NOXS_STATUS_READY | STATUS_ENDED, DRAIN_MS);

		if (status < 0)
			return error_errno(error, "cannot wait for the guest");
		if (status & STATUS_ENDED)
			return error_set(error, CHAOS_ERROR_ENDED,
					 "the guest %s before it was baked", ending_word(status));
		if (status & NOXS_STATUS_READY)
			return 0;
		ring_collect(oven->host, facts);
		if (stream_report(oven->state, error))
			return -1;
	} while (monotonic_ms() < deadline_ms);
	return error_set(error, CHAOS_ERROR_TIMEOUT, "the guest did not report ready within %g s",
			 timeout_ms / 1000.0);
}

static int boot_and_capture(struct oven *oven, struct capture *capture, struct chaos_error *error)
{
	const struct record_facts *facts = &capture->record->facts;
	struct chaos_host *host = oven->host;

	oven->baked->guest =
		(struct save_guest){ facts->store, facts->speaks_noxs ? SAVE_SPEAKS_NOXS : 0 };
	if (identity_add_pages(host, facts->domid, error))
		return -1;
	if (xc_domain_unpause(host->xen, facts->domid))
		return error_errno(error, "cannot unpause the domain");
	if (lease_begin(capture->record))
		return record_failed(error);
	lease_unlock(capture->record);
	oven->state->lease = capture->record;
	if (await_ready(oven, facts, error) ||
	    identity_check_awaited(host, facts->domid, &oven->state->pages->free_mark, error) ||
	    pvh_check(host, facts->domid, "baked (remove maxmem)", error))
		return -1;
	if (!store_of(facts)->may_suspend(host, facts))
		return error_set(error, CHAOS_ERROR_UNSUPPORTED, "the guest cannot suspend");
	return capture_memory(capture, error);
}

int oven_run(struct oven *oven, struct chaos_error *error)
{
	struct record record;
	struct trial trial;
	struct creation creation = { .config = &trial.config,
				     .files = oven->files,
				     .flags = CHAOS_CREATE_PAUSED | CHAOS_CREATE_NEEDS_READY,
				     .kept = &record,
				     /* An image must not carry the host's leftovers away. */
				     .is_wiped = true };
	struct capture capture = { .host = oven->host,
				   .record = &record,
				   .stream = oven->state,
				   .timeout_ms = -1,
				   .config = &trial.config };
	struct guest_status guest;
	int result;

	if (uuid_random(creation.lineage))
		return error_errno(error, "cannot get random bytes");
	if (describe_trial(&trial, oven->baked, error) ||
	    create_guest(oven->host, &creation, &guest, error))
		return -1;
	result = boot_and_capture(oven, &capture, error) ? record_explain(&record, error) : 0;
	oven->state->lease = NULL;
	if (capture_drop(&capture, result ? NULL : error))
		result = -1;
	record_close(&record);
	if (!result)
		logfile_remove(oven->host, trial.name);
	return result;
}
