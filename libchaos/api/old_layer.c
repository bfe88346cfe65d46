// SPDX-License-Identifier: BSD-2-Clause
/* The layer of an ended container. A guest wrote it, so only another guest ever mounts it. */
#include <fcntl.h>
#include <unistd.h>

#include "api/process.h"
#include "base/text.h"
#include "device/layer.h"
#include "state/container_config.h"
#include "state/record_config.h"

#define DISK "xvdc"

static int refuse_volumes(const struct config_words *volumes, const char *path,
			  struct chaos_error *error)
{
	struct config_volume volume;

	path += strspn(path, "/");
	for (uint32_t i = 0; i < volumes->count; i++) {
		const char *rest;

		config_split_volume(&volume, volumes->items[i]);
		if (!*volume.source || !starts_with(path, volume.path + 1))
			continue;
		rest = path + strlen(volume.path + 1);
		if (!*rest || *rest == '/')
			return error_set(error, CHAOS_ERROR_ENDED,
					 "the guest has ended, and its \"%.200s\" was the volume "
					 "\"%.200s\" (copy from that)",
					 volume.path, volume.source);
	}
	return 0;
}

static int open_layer(struct chaos_host *host, const struct record_facts *ended,
		      const struct chaos_config *config, struct chaos_error *error)
{
	const struct config_disk *disk = container_kept_layer(config);
	int file;

	if (!disk || disk_is_forked(disk))
		return layer_keep(host, ended, &container_layer, error);
	file = open(disk->target, O_PATH | O_CLOEXEC);
	return file < 0 ? error_errno(error, "cannot open \"%.400s\"", disk->target) : file;
}

/* After a crash, the last of what it synced is in a journal, which Linux has to replay. */
static struct chaos_config *reader_config(const struct chaos_config *ended, int layer,
					  bool is_clean, struct chaos_error *error)
{
	const struct short_text id = container_base_image(ended->baked);
	cleanup_config struct chaos_config *config =
		config_parse("image = 'none'; memory = 64; vif = []; on_poweroff = 'destroy'",
			     "the reader", NULL, error);

	if (!config)
		return NULL;
	/* Its name may have moved to another image. */
	free(take_pointer(config->image));
	if (value_copy(&config->image, *id.text ? id.text : ended->image, error) ||
	    config_add_item(config, "disk",
			    formatted("vdev=" DISK ",access=%s,target=/proc/%d/fd/%d",
				      is_clean ? "ro" : "rw", getpid(), layer),
			    error))
		return NULL;
	return take_pointer(config);
}

static struct chaos_process *
start_reader(struct chaos_host *host, const struct chaos_config *config, struct chaos_error *error)
{
	struct output records = output_new(false);
	struct chaos_process *process = NULL;

	records_add(&records, "old_layer", DISK);
	records_add(&records, "entrypoint", "sleep");
	records_add(&records, "cmd", "inf");
	records_add(&records, "user", "0:0");
	records_add(&records, "workdir", "/");
	records_add_flag(&records, "tool", true);
	if (!records_check(&records, NOXS_FRAME_MAX, error))
		process = run_with(host, config, (int[]){ -1, -1, -1 }, &records, error);
	free(records.text);
	return process;
}

struct chaos_process *old_layer_show(const struct chaos_guest *ended, const char *path,
				     struct chaos_error *error)
{
	cleanup_record struct record record = RECORD_CLOSED;
	cleanup_config struct chaos_config *own = NULL, *config = NULL;
	struct chaos_process *process = NULL;
	cleanup_close int layer = -1;

	if (guest_open(ended, &record, RECORD_WAIT, error))
		return NULL;
	own = record_config(&record, error);
	if (own && !refuse_volumes(&own->container.volumes, path, error))
		layer = open_layer(ended->host, &record.facts, own, error);
	record_close(&record);
	if (layer >= 0)
		config = reader_config(own, layer, record.facts.exit_cause == CHAOS_EXIT_ITSELF,
				       error);
	if (config)
		process = start_reader(ended->host, config, error);
	guest_blame(ended, !process, error);
	return process;
}
