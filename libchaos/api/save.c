// SPDX-License-Identifier: BSD-2-Clause
/* Saving a guest to a file. */
#include <errno.h>

#include "base/error.h"
#include "device/attached_disks.h"
#include "state/journal.h"
#include "api/act.h"
#include "guest/capture.h"
#include "state/output.h"
#include "state/lease.h"
#include "state/record_config.h"

struct saving {
	const char *path;
	unsigned int flags;
	int timeout_ms;
	struct stream stream;
};

static int write_file(struct capture *capture, const char *path, struct chaos_error *error)
{
	struct output output;
	int result = output_open(&output, capture->host->run, path, error);

	capture->stream->fd = output.fd;
	if (result || capture_describe(capture, error) || capture_memory(capture, error) ||
	    output_sync(&output, error) || stream_report(capture->stream, error) ||
	    output_commit(&output, error))
		result = -1;
	output_close(&output);
	return result;
}

static int finish(struct capture *capture, bool stays, bool paused, struct chaos_error *error)
{
	/* A destroy that comes once the file has its name is as good as the save's own. */
	if (lease_lock(capture->record))
		return errno == ESRCH && !stays ? 0 : record_lease_failed(error);
	journal_add(capture->host->run, CHAOS_EVENT_SAVED, &capture->record->facts);
	return stays ? capture_resume(capture, paused, error) : capture_drop(capture, error);
}

static int save(struct chaos_host *host, struct record *record, void *context,
		struct chaos_error *error)
{
	struct saving *saving = context;
	struct disk_states states = { 0 };
	struct capture capture = { .host = host,
				   .disk_states = &states,
				   .record = record,
				   .stream = &saving->stream,
				   .is_forced = saving->flags & CHAOS_SAVE_FORCE,
				   .is_in_doubt = saving->flags & CHAOS_SAVE_IN_DOUBT,
				   .timeout_ms = saving->timeout_ms };
	bool stays = saving->flags & (CHAOS_SAVE_CONTINUE | CHAOS_SAVE_PAUSED);
	bool paused = saving->flags & CHAOS_SAVE_PAUSED;
	int result = -1;

	if (!capture_begin(&capture, CHAOS_PHASE_SAVING, error) &&
	    !write_file(&capture, saving->path, error)) {
		result = finish(&capture, stays, paused, error);
		/* Its back ends may have had writes under way until now. */
		if (!result && !stays)
			result = disks_flush(&capture.disks, error) ?:
					 disk_states_confirm(&states, &capture.disks, error);
		if (result)
			error_prefix(error, "the file is whole");
		else if (paused)
			journal_add(host->run, CHAOS_EVENT_PAUSED, &record->facts);
	}
	capture_release(&capture);
	return result;
}

int chaos_guest_save(const struct chaos_guest *guest, const char *path, unsigned int flags,
		     int timeout_ms, chaos_progress *progress, void *context,
		     struct chaos_error *error)
{
	struct saving saving = { path,
				 flags,
				 timeout_ms,
				 { .progress = progress, .context = context, .noun = "the file" } };

	if (flags &
	    ~(CHAOS_SAVE_CONTINUE | CHAOS_SAVE_PAUSED | CHAOS_SAVE_FORCE | CHAOS_SAVE_IN_DOUBT))
		return error_set(error, CHAOS_ERROR_INVALID, "unknown save flags %#x", flags);
	return act_on(guest, save, &saving, error);
}
