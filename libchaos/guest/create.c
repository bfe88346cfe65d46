// SPDX-License-Identifier: BSD-2-Clause
#include "guest/create.h"

#include <string.h>

#include "base/error.h"
#include "daemon/client.h"
#include "guest/anchor.h"
#include "guest/check.h"
#include "guest/reap.h"
#include "noxs/plug.h"
#include "noxs/sysctl.h"
#include "noxs/vbd.h"
#include "noxs/vif.h"

static int check_host(struct chaos_host *host, const struct creation *creation,
		      struct chaos_error *error)
{
	const struct chaos_config *config = creation->config;

	if (creation->files.disk_count != config->disk_count)
		return error_set(error, CHAOS_ERROR_INVALID, "the request lacks its disks");
	for (uint32_t i = 0; i < config->disk_count; i++)
		if (vbd_check(&config->disks[i], creation->files.disks[i], error))
			return -1;
	if (sysctl_check_host(host, error) ||
	    (!creation->is_restart && check_identity(host, config, error)))
		return -1;
	for (uint32_t i = 0; i < config->vif_count; i++)
		if (vif_check(&config->vifs[i], error))
			return -1;
	return 0;
}

static struct shell *get_shell(struct chaos_host *host, const struct creation *creation,
			       struct image *image, struct chaos_error *error)
{
	const struct chaos_config *config = creation->config;
	struct shell *shell = NULL;

	if (creation->take_shell)
		shell = creation->take_shell(creation->pools, config, image);
	if (shell || ((config->vif_count || config->disk_count) && plug_check_daemon(host, error)))
		return shell;
	return shell_prepare(host, config, NULL, error);
}

int create_guest(struct chaos_host *host, const struct creation *creation,
		 struct guest_status *guest, struct chaos_error *error)
{
	const struct chaos_config *config = creation->config;
	struct start start = {
		.config = config,
		.disks = creation->files.disks,
		.flags = creation->flags,
		.lineage = creation->lineage,
		.restarts = creation->restarts,
		.is_restart = creation->is_restart,
	};
	struct shell *shell = NULL;
	struct image *image;
	int result = -1;

	if (check_complete(config, error) || check_host(host, creation, error))
		return -1;
	start.image = image = image_get(host, &creation->files.image, config, error);
	if (image && !check_image(config, image, creation->flags & CHAOS_CREATE_NEEDS_READY, error))
		shell = get_shell(host, creation, image, error);
	if (shell)
		result = shell_execute(host, shell, &start, &guest->facts, error);
	image_release(host, image);
	if (result)
		return -1;

	/* Not asked of Xen, where the guest may already have come and gone. */
	guest->state = start.flags & CHAOS_CREATE_PAUSED ? CHAOS_STATE_PAUSED : CHAOS_STATE_RUNNING;
	guest->memory_kib = config->memory_mib * 1024ULL;
	guest->vcpus = config->vcpus;
	guest->cpu_ns = 0;
	return 0;
}

/* chaosd may have finished the guest and died before it could say so. */
static bool was_created(struct chaos_host *host, const struct creation *creation,
			struct guest_status *status)
{
	struct chaos_guest *guest = chaos_guest_find(host, creation->config->name, NULL);
	bool created = guest && !strcmp(guest->status.facts.lineage, creation->lineage);

	if (created)
		*status = guest->status;
	chaos_guest_free(guest);
	reap_abandoned(host);
	return created;
}

static int create_anywhere(struct chaos_host *host, const struct creation *creation,
			   struct guest_status *guest, struct chaos_error *error)
{
	enum client_result result = client_create(creation, guest, error);

	if (result == CLIENT_LOST)
		return was_created(host, creation, guest) ? 0 : -1;
	if (result != CLIENT_NO_DAEMON)
		return result == CLIENT_DONE ? 0 : -1;
	if (create_guest(host, creation, guest, error))
		return -1;
	/* If chaosd started meanwhile, it may have looked for guests too early. */
	client_adopt(guest->facts.token);
	return 0;
}

struct chaos_guest *chaos_guest_create(struct chaos_host *host, const struct chaos_config *config,
				       unsigned int flags, struct chaos_error *error)
{
	struct creation creation = { .flags = flags, .files = GUEST_FILES_NONE };
	struct chaos_guest *guest = guest_new(host, error);
	struct anchored_config anchored = { 0 };
	int result = -1;

	if (flags & ~(CHAOS_CREATE_PAUSED | CHAOS_CREATE_NEEDS_READY)) {
		error_set(error, CHAOS_ERROR_INVALID, "unknown create flags %#x", flags);
	} else if (uuid_random(creation.lineage)) {
		error_errno(error, "cannot get random bytes");
	} else if (guest && !check_complete(config, error) &&
		   !guest_files_open(&creation.files, config, error) &&
		   !config_anchor(&anchored, config, error)) {
		creation.config = &anchored.config;
		result = create_anywhere(host, &creation, &guest->status, error);
	}
	config_anchor_release(&anchored);
	guest_files_close(&creation.files);
	if (!result)
		return guest;
	if (config->name)
		error_prefix(error, "%s", config->name);
	chaos_guest_free(guest);
	return NULL;
}
