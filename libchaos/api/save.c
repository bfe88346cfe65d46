// SPDX-License-Identifier: BSD-2-Clause
/* Saving a guest to a file. */
#include <errno.h>

#include "api/guest.h"
#include "base/error.h"
#include "device/device.h"
#include "guest/capture.h"
#include "state/journal.h"
#include "state/lease.h"
#include "state/output.h"
#include "state/record_config.h"

static int write_file(struct capture *capture, const char *path, struct chaos_error *error)
{
	cleanup_output struct output output = OUTPUT_CLOSED;

	if (output_open(&output, capture->host->run, path, error))
		return -1;
	capture->stream->fd = output.fd;
	if (capture_describe(capture, error) || capture_memory(capture, error) ||
	    output_sync(&output, error) || stream_report(capture->stream, error))
		return -1;
	return output_commit(&output, error);
}

static int finish(struct capture *capture, bool stays, bool paused, struct chaos_error *error)
{
	/* A destroy that comes once the file has its name is as good as the save's own. */
	if (lease_lock(capture->record))
		return errno == ESRCH && !stays ? 0 : record_lease_failed(error);
	devices_do_recorded(capture->host, capture->record, DEVICE_KEEP);
	journal_add(capture->host->run, CHAOS_EVENT_SAVED, &capture->record->facts);
	return stays ? capture_resume(capture, paused, error) : capture_drop(capture, error);
}

static int save(struct capture *capture, const char *path, unsigned int flags,
		struct chaos_error *error)
{
	bool stays = flags & (CHAOS_SAVE_CONTINUE | CHAOS_SAVE_PAUSED),
	     paused = flags & CHAOS_SAVE_PAUSED;

	if (capture_begin(capture, CHAOS_PHASE_SAVING, error) || write_file(capture, path, error))
		return -1;
	/* The back ends of one that goes may have had writes under way until then. */
	if (finish(capture, stays, paused, error) ||
	    (!stays && (disks_flush(&capture->disks, error) ||
			disk_states_confirm(capture->disk_states, &capture->disks, error))))
		return error_prefix(error, "the file is whole");
	if (paused)
		journal_add(capture->host->run, CHAOS_EVENT_PAUSED, &capture->record->facts);
	return 0;
}

int chaos_guest_save(const struct chaos_guest *guest, const char *path, unsigned int flags,
		     int timeout_ms, chaos_progress *progress, void *context,
		     struct chaos_error *error)
{
	struct stream stream = { .progress = progress, .context = context, .noun = "the file" };
	cleanup_record struct record record = RECORD_CLOSED;
	struct disk_states states = { 0 };
	cleanup_capture struct capture capture = { .host = guest->host,
						   .record = &record,
						   .stream = &stream,
						   .is_forced = flags & CHAOS_SAVE_FORCE,
						   .is_in_doubt = flags & CHAOS_SAVE_IN_DOUBT,
						   .timeout_ms = timeout_ms,
						   .disk_states = &states };

	if (flags &
	    ~(CHAOS_SAVE_CONTINUE | CHAOS_SAVE_PAUSED | CHAOS_SAVE_FORCE | CHAOS_SAVE_IN_DOUBT))
		return error_set(error, CHAOS_ERROR_INVALID, "unknown save flags %#x", flags);
	if (guest_open(guest, &record, RECORD_WAIT, error))
		return -1;
	return guest_blame(guest, save(&capture, path, flags, error), error);
}
