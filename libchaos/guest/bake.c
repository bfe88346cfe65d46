// SPDX-License-Identifier: BSD-2-Clause
#include "guest/bake.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "format/page_file.h"
#include "guest/capture.h"
#include "guest/ending.h"
#include "noxs_identity.h"
#include "state/lease.h"
#include "state/logfile.h"
#include "state/record_config.h"
#include "xen/domain.h"
#include "xen/identity.h"
#include "xen/ring.h"
#include "xen/transfer.h"

#define DEFAULT_TIMEOUT_MS 60000
#define DRAIN_MS 20 /* no daemon serves its console */
#define GROWTH_POLL_US 10000

static int replace(char **text, const char *first, const char *second, struct chaos_error *error)
{
	char *both;

	if (asprintf(&both, "%s%s", first, second) < 0)
		return error_no_memory(error);
	free(*text);
	*text = both;
	return 0;
}

/* It may boot beside a guest that has the config as it is. */
static int adapt_config(struct start *start, const char *name, struct chaos_error *error)
{
	const struct devices devices = start_devices(start);
	struct chaos_config *config = start->config;

	config->uuid[0] = '\0';
	if (devices_do(&devices, DEVICE_DISOWN, error) ||
	    replace(&config->name, CHAOS_BAKING_PREFIX, name, error) ||
	    replace(&config->cmdline, NOXS_BAKE_WORD " ", config->cmdline ?: "", error))
		return -1;
	if (strlen(config->cmdline) > CONFIG_CMDLINE_MAX)
		return error_set(error, CHAOS_ERROR_INVALID,
				 "the command line is past the limit of %zu bytes for a bake",
				 CONFIG_CMDLINE_MAX - sizeof(NOXS_BAKE_WORD));
	return 0;
}

static int await_ready(const struct capture *capture, int timeout_ms, struct chaos_error *error)
{
	const struct record_facts *facts = &capture->record->facts;
	int64_t deadline_ms = monotonic_ms() + timeout_ms;

	store_announce_wait(capture->host, facts, timeout_ms);
	do {
		int status = store_of(facts)->wait(capture->host, facts,
						   NOXS_STATUS_READY | STATUS_ENDED, DRAIN_MS);

		if (status < 0)
			return error_errno(error, "cannot wait for the guest");
		if (status & STATUS_ENDED)
			return error_set(error, CHAOS_ERROR_ENDED,
					 "the guest %s before it was baked", ending_word(status));
		if (status & NOXS_STATUS_READY)
			return 0;
		ring_collect(capture->host, facts);
		if (stream_report(capture->stream, error))
			return -1;
	} while (monotonic_ms() < deadline_ms);
	return error_set(error, CHAOS_ERROR_TIMEOUT, "the guest did not report ready within %g s",
			 timeout_ms / 1000.0);
}

static int boot_and_capture(struct capture *capture, int timeout_ms, struct chaos_error *error)
{
	const struct record_facts *facts = &capture->record->facts;
	struct chaos_host *host = capture->host;

	if (identity_add_pages(host, facts->domid, error))
		return -1;
	if (domain_unpause(host, facts->domid))
		return error_errno(error, "cannot unpause the domain");
	if (lease_begin(capture->record))
		return record_failed(error);
	lease_unlock(capture->record);
	lease_attach(capture->stream, capture->record);
	if (await_ready(capture, timeout_ms < 0 ? DEFAULT_TIMEOUT_MS : timeout_ms, error) ||
	    identity_check_awaited(host, facts->domid, &capture->stream->pages->free_mark, error) ||
	    transfer_check_pvh(host, facts->domid, "baked (remove maxmem)", error))
		return -1;
	if (!store_of(facts)->may_suspend(host, facts))
		return error_set(error, CHAOS_ERROR_UNSUPPORTED, "the guest cannot suspend");
	return capture_memory(capture, error);
}

int bake_await_growth(const struct capture *capture, struct chaos_error *error)
{
	const struct record_facts *facts = &capture->record->facts;
	int timeout_ms = capture->timeout_ms < 0 ? CAPTURE_DEFAULT_TIMEOUT_MS : capture->timeout_ms;
	int64_t deadline_ms = monotonic_ms() + timeout_ms;
	uint32_t wanted_mib = capture->config->memory_mib, mib;
	struct domain_info info;

	for (;;) {
		int found = domain_find(capture->host, facts, &info);

		if (found < 0)
			return error_errno(error, "cannot ask Xen about the guest's memory");
		if (!found || info.is_dying || domain_has_ended(facts, &info))
			return error_set(error, CHAOS_ERROR_ENDED,
					 "the guest ended before it was baked");
		mib = (info.pages + info.shared_pages) / PAGES_PER_MIB;
		/* A guest that has its size may lack a few pages. */
		if (mib + 1 >= wanted_mib)
			return 0;
		if (monotonic_ms() >= deadline_ms)
			return error_set(
				error, CHAOS_ERROR_TIMEOUT,
				"the guest has taken only %u of its %u MiB within %g s (wait "
				"longer, or lower its memory with mem-set)",
				mib, wanted_mib, timeout_ms / 1000.0);
		if (stream_report(capture->stream, error))
			return -1;
		usleep(GROWTH_POLL_US);
	}
}

int bake_guest(struct start *start, struct baked *baked, struct stream *state, int timeout_ms,
	       struct chaos_error *error)
{
	cleanup_record struct record record = RECORD_CLOSED;
	struct capture capture = { .host = start->host,
				   .record = &record,
				   .stream = state,
				   .timeout_ms = -1,
				   .config = start->config };
	int result;

	start->flags = CHAOS_CREATE_PAUSED | CHAOS_CREATE_NEEDS_READY;
	start->kept = &record;
	/* An image must not carry the host's leftovers away. */
	start->plan.is_wiped = true;
	result = adapt_config(start, baked->name, error) ?: start_guest(start, error);
	start->kept = NULL;
	if (result)
		return -1;
	baked->guest = (struct save_guest){ record.facts.store,
					    record.facts.speaks_noxs ? SAVE_SPEAKS_NOXS : 0 };
	result = boot_and_capture(&capture, timeout_ms, error) ? record_explain(&record, error) : 0;
	lease_attach(state, NULL);
	if (capture_drop(&capture, result ? NULL : error) || result)
		return -1;
	logfile_remove(start->host, start->config->name);
	return 0;
}
