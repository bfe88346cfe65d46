// SPDX-License-Identifier: BSD-2-Clause
/* Saving a guest to a file. */
#include "base/error.h"
#include "device/disks.h"
#include "events/journal.h"
#include "guest/act.h"
#include "save/capture.h"
#include "save/output.h"

struct saving {
	const char *path;
	unsigned int flags;
	int timeout_ms;
	struct stream stream;
};

static int write_file(struct capture *capture, const char *path, struct chaos_error *error)
{
	struct output output;
	int result = output_open(&output, path, error);

	capture->stream->fd = output.fd;
	if (result || capture_describe(capture, error) || capture_memory(capture, error) ||
	    disks_flush(capture->config, error) || output_commit(&output, error))
		result = -1;
	output_close(&output);
	return result;
}

static int save(struct chaos_host *host, struct record *record, void *context,
		struct chaos_error *error)
{
	struct saving *saving = context;
	struct capture capture = { .host = host,
				   .record = record,
				   .stream = &saving->stream,
				   .timeout_ms = saving->timeout_ms };
	bool paused = saving->flags & CHAOS_SAVE_PAUSED;
	int result = -1;

	if (capture_check(&capture, error) || write_file(&capture, saving->path, error)) {
		capture_resume(&capture, false, NULL);
	} else {
		journal_add(host->run, CHAOS_EVENT_SAVED, &record->facts);
		result = saving->flags ? capture_resume(&capture, paused, error) :
					 capture_drop(&capture, error);
		/* Its back ends may have had writes under way until now. */
		if (!result && !saving->flags)
			result = disks_flush(capture.config, error);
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

	if (flags & ~(CHAOS_SAVE_CONTINUE | CHAOS_SAVE_PAUSED))
		return error_set(error, CHAOS_ERROR_INVALID, "unknown save flags %#x", flags);
	return act_on(guest, save, &saving, error);
}
