// SPDX-License-Identifier: BSD-2-Clause
#include "api/restore.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/system.h"
#include "device/attached_disks.h"
#include "device/disk_state.h"
#include "guest/from_stream.h"

#define NOUN "the file"

static struct chaos_config *read_config(struct revival *revival, const char *const *overrides,
					struct chaos_error *error)
{
	if (lseek(revival->stream->fd, 0, SEEK_SET) < 0) {
		error_errno(error, "cannot read " NOUN);
		return NULL;
	}
	if (stream_get(revival->stream, error))
		return NULL;
	return revive_read_config(revival, overrides, error);
}

int restore_guest(struct chaos_host *host, const struct creation *creation,
		  struct guest_status *guest, struct chaos_error *error)
{
	struct disk_states states = { 0 };
	struct stream stream = { .fd = creation->files.image.kernel,
				 .take_optional = disk_states_take,
				 .taker = &states,
				 .progress = creation->progress,
				 .context = creation->context,
				 .noun = NOUN };
	struct revival revival = { .host = host, .stream = &stream };
	/* The creation has this config already, with the caller's changes. */
	struct chaos_config *saved = read_config(&revival, NULL, error);
	bool failed = !saved || revive_prepare(&revival, creation, error) ||
		      revive_load(&revival, error) || stream_check_end(&stream, error) ||
		      stream_report(&stream, error);

	if (!failed) {
		disks_forget(&creation->files);
		steps_note(creation->steps, STEP_LOAD);
		/* The disks are plugged in by now, so no other guest can change them after this. */
		failed = disk_states_check(&states, creation->config, creation->files.disks,
					   stream.fd, creation->flags & CHAOS_RESTORE_FORCE,
					   error) ||
			 revive_launch(&revival, guest, error);
	}
	revive_discard(&revival);
	config_free(saved);
	stream_release(&stream);
	return failed ? -1 : 0;
}

static int open_file(const char *path, struct chaos_error *error)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat status;

	if (fd < 0)
		return error_errno(error, "cannot open " NOUN);
	if (!fstat(fd, &status) && S_ISREG(status.st_mode))
		return fd;
	close(fd);
	return error_set(error, CHAOS_ERROR_INVALID, "it is not a plain file");
}

struct chaos_guest *chaos_guest_restore(struct chaos_host *host, const char *path,
					const char *const *overrides, unsigned int flags,
					struct chaos_error *error)
{
	struct steps steps = steps_begin();
	struct creation creation = {
		.flags = flags, .steps = &steps, .files = GUEST_FILES_NONE, .is_restore = true
	};
	struct stream stream = { .fd = -1, .noun = NOUN };
	struct revival revival = { .host = host, .stream = &stream };
	struct chaos_config *config = NULL;
	struct chaos_guest *guest = NULL;

	if (flags & ~(CHAOS_CREATE_PAUSED | CHAOS_RESTORE_FORCE))
		error_set(error, CHAOS_ERROR_INVALID, "unknown restore flags %#x", flags);
	else
		creation.files.image.kernel = stream.fd = open_file(path, error);
	if (stream.fd >= 0)
		creation.config = config = read_config(&revival, overrides, error);
	if (config && !guest_files_open_disks(&creation.files, config, error))
		guest = creation_run(host, &creation, error);
	if (!guest && config)
		error_prefix(error, "%s", config->name);
	if (!guest)
		error_prefix(error, "%.300s", path);
	guest_files_close(&creation.files);
	config_free(config);
	stream_release(&stream);
	return guest;
}

struct chaos_config *restore_peek(struct chaos_host *host, const char *path,
				  struct chaos_error *error)
{
	struct stream stream = { .fd = open_file(path, error), .noun = NOUN };
	struct revival revival = { .host = host, .stream = &stream };
	struct chaos_config *config = stream.fd < 0 ? NULL : read_config(&revival, NULL, error);

	if (config && !revive_store(&revival, error)) {
		config_free(config);
		config = NULL;
	}
	close_fd(&stream.fd);
	stream_release(&stream);
	return config;
}
