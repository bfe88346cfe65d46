// SPDX-License-Identifier: BSD-2-Clause
#include "guest/from_saved.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "config/resolve.h"
#include "device/disk_state.h"
#include "device/disk_stream.h"
#include "guest/check.h"
#include "state/lease.h"
#include "state/record_config.h"

#define ORIGIN "the saved config"

struct saved_file {
	struct stream stream;
	struct save_guest guest;
	struct disk_states disks;
};

/* The guest goes on using the addresses that it has. */
static int carry_over(struct chaos_config *config, const struct chaos_config *saved,
		      struct chaos_error *error)
{
	const char *part = changed_part(saved, config);

	if (part)
		return error_set(error, CHAOS_ERROR_INVALID, "a saved guest's %s cannot change",
				 part);
	if (config_inherit_addresses(config, saved, error))
		return -1;
	/* Under another name it is another guest, which may run beside the first. */
	if (config->name && saved->name && strcmp(config->name, saved->name) != 0 &&
	    !strcmp(config->uuid, saved->uuid))
		config->uuid[0] = '\0';
	return 0;
}

struct chaos_config *saved_config(const struct stream *stream, struct save_guest *guest,
				  const char *const *overrides, struct chaos_error *error)
{
	cleanup_config struct chaos_config *config =
		stream_take_guest(stream, guest, ORIGIN, NULL, error);

	if (config && overrides && *overrides) {
		cleanup_config struct chaos_config *saved = config;

		config = stream_take_guest(stream, guest, ORIGIN, overrides, error);
		if (config && carry_over(config, saved, error))
			return NULL;
	}
	return config && !check_complete(config, error) ? take_pointer(config) : NULL;
}

static struct chaos_config *read_first(struct saved_file *file, int fd,
				       const char *const *overrides, struct chaos_error *error)
{
	file->stream.fd = fd;
	file->stream.noun = "the file";
	if (lseek(fd, 0, SEEK_SET) < 0)
		error_errno(error, "cannot read the file");
	else if (!stream_get(&file->stream, error))
		return saved_config(&file->stream, &file->guest, overrides, error);
	return NULL;
}

struct chaos_config *saved_file_config(int fd, const char *const *overrides,
				       struct chaos_error *error)
{
	struct saved_file file = { 0 };
	struct chaos_config *config = read_first(&file, fd, overrides, error);

	stream_release(&file.stream);
	return config;
}

int saved_check(struct start *start, const struct save_guest *guest, struct chaos_error *error)
{
	const struct chaos_config *config = start->config;

	start->plan.is_empty = config->type == CONFIG_PV || config->memory_mib < config->maxmem_mib;
	start->store = store_again(start->host, guest->store, "the guest runs", error);
	return start->store ? 0 : -1;
}

static int read_records(struct start *start, struct stream *stream, struct chaos_error *error)
{
	cleanup(disk_receiver_close) struct disk_receiver disks = {
		.host = start->host,
		.config = start->config,
		.record = &start->shell->record,
		.is_from_peer = start->source->is_arriving,
		.size_most = start->disks_most_mib * MIB,
	};
	int result;

	stream->take_disk = disk_receiver_take;
	stream->receiver = &disks;
	result = shell_read(start->host, start->shell, stream, error);
	stream->take_disk = NULL;
	stream->receiver = NULL;
	return result ?: disk_receiver_finish(&disks, stream, error);
}

static int read_memory(struct start *start, struct stream *stream, struct chaos_error *error)
{
	struct shell *shell = start->shell;
	int result;

	if (read_records(start, stream, error) ||
	    room_set_size(start->host, shell->record.facts.domid, shell->flavour.memory_mib,
			  ROOM_FOR_GUEST, error))
		return record_explain(&shell->record, error);
	if (shell->is_loaded)
		return 0;
	if (lease_lock(&shell->record))
		return record_lease_failed(error);
	result = shell_introduce(start->host, shell, error);
	lease_unlock(&shell->record);
	return result;
}

int saved_load(struct start *start, const struct save_guest *guest, struct stream *stream,
	       int (*finish)(struct start *start, struct chaos_error *error),
	       struct chaos_error *error)
{
	struct record *record = &start->shell->record;
	int result;

	record->facts.speaks_noxs = !!(guest->flags & SAVE_SPEAKS_NOXS);
	record->facts.was_restored = true;
	if (lease_begin(record))
		return record_failed(error);
	lease_unlock(record);
	lease_attach(stream, record);
	result = read_memory(start, stream, error) ?: finish(start, error);
	lease_attach(stream, NULL);
	return lease_end(record) && !result ? record_lease_failed(error) : result;
}

/* The start has this config already, with the caller's changes. */
static int check(struct start *start, struct chaos_error *error)
{
	struct saved_file *file = start->state = allocate(sizeof(*file), error);
	cleanup_config struct chaos_config *saved = NULL;

	if (!file)
		return -1;
	file->stream = (struct stream){ .progress = start->progress,
					.context = start->context,
					.observe = disk_states_take,
					.observer = &file->disks };
	saved = read_first(file, files_get(&start->files, FILE_SAVE, 0), NULL, error);
	if (!saved || saved_check(start, &file->guest, error))
		return -1;
	/* A peer chose its paths, so chaosd opens them again as warily as when it arrived. */
	start->is_from_peer = file->guest.flags & SAVE_FROM_PEER;
	return start->is_from_peer && start->opener ? start_open(start, error) : 0;
}

/* The disks are plugged in by now, so no other guest can change them after this. */
static int check_disks(struct start *start, struct chaos_error *error)
{
	struct saved_file *file = start->state;

	if (stream_check_end(&file->stream, error))
		return -1;
	disks_forget(&start->files);
	steps_note(&start->steps, STEP_LOAD);
	return disk_states_check(&file->disks, start->config, &start->files, &file->stream,
				 start->flags & CHAOS_RESTORE_FORCE, error);
}

static int load(struct start *start, struct chaos_error *error)
{
	struct saved_file *file = start->state;

	return saved_load(start, &file->guest, &file->stream, check_disks, error);
}

static void release(struct start *start)
{
	stream_release(&((struct saved_file *)start->state)->stream);
	free(start->state);
}

const struct source saved_source = {
	.name = "saved",
	.flags = CHAOS_CREATE_PAUSED | CHAOS_RESTORE_FORCE,
	.resumes = true,
	.has_private_disks = true,
	.check = check,
	.load = load,
	.release = release,
};
