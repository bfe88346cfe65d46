// SPDX-License-Identifier: BSD-2-Clause
#include "guest/from_baked.h"

#include "state/copy_config.h"
#include "state/verify.h"
#include "base/error.h"
#include "base/system.h"
#include "device/disk.h"
#include "xen/cpu_policy.h"
#include "format/page_file.h"
#include "xen/pvh.h"

const struct store *copy_check(struct chaos_host *host, struct baked *baked,
			       const struct chaos_config *config, struct chaos_error *error)
{
	const struct store *store = NULL;
	bool is_noxs;

	if (manifest_read(baked, error))
		return NULL;
	is_noxs = baked->guest.store == CHAOS_STORE_NOXS;
	if ((!config || !copy_config_check(baked, config, error)) &&
	    !verify_image(host->run, baked, error)) {
		store = store_choose(host, is_noxs ? CONFIG_STORE_NOXS : CONFIG_STORE_XENSTORE,
				     true, error);
		if (!store)
			error_prefix(error, "it was baked on %s", is_noxs ? "noxs" : "XenStore");
	}
	if (!store)
		baked_failed(baked, error);
	return store;
}

static int load_memory(struct chaos_host *host, struct shell *shell, const struct baked *baked,
		       struct chaos_error *error)
{
	struct page_file pages = { .fd = baked_file_open(baked, BAKED_MEMORY, error) };
	struct stream stream = { .fd = pages.fd < 0 ? -1 :
						      baked_file_open(baked, BAKED_STATE, error),
				 .noun = "its state",
				 .format = &baked_format,
				 .pages = &pages };
	bool failed = stream.fd < 0 ||
		      cpu_policy_read(host, shell->record.facts.domid, &stream, error) ||
		      pvh_read(host, shell, &stream, error);

	close_fd(&stream.fd);
	close_fd(&pages.fd);
	stream_release(&stream);
	return failed ? -1 : 0;
}

static int plug_disk(struct chaos_host *host, const struct shell *shell, const struct baked *baked,
		     uint32_t index, struct chaos_error *error)
{
	struct baked_file_name name = baked_file_name(baked, BAKED_FIRST_DISK + index);
	int fd = baked_file_open(baked, BAKED_FIRST_DISK + index, error), result;
	struct config_disk disk = baked->config->disks[index];

	if (fd < 0)
		return -1;
	disk.target = name.text;
	result = (disk.writable ? vbd_create_layered : vbd_create)(host, &shell->record.facts,
								   &disk, fd, error);
	close_fd(&fd);
	return result;
}

int copy_load(struct chaos_host *host, struct shell *shell, const struct baked *baked,
	      struct chaos_error *error)
{
	struct record_facts *facts = &shell->record.facts;

	if (load_memory(host, shell, baked, error))
		return baked_failed(baked, error);
	if (room_set_size(host, facts->domid, shell->flavour.memory_mib, shell->user, error))
		return -1;
	for (uint32_t i = 0; i < baked->config->disk_count; i++)
		if (plug_disk(host, shell, baked, i, error))
			return baked_failed(baked, error);
	facts->speaks_noxs = !!(baked->guest.flags & SAVE_SPEAKS_NOXS);
	facts->was_restored = true;
	shell->has_kernel = true;
	shell->baked_id = baked->id;
	return shell_introduce(host, shell, error);
}

int copy_adapt(struct chaos_host *host, const struct shell *shell,
	       const struct chaos_config *config, const struct userdata *userdata,
	       struct chaos_error *error)
{
	uint32_t domid = shell->record.facts.domid;

	if (config->memory_mib != shell->flavour.memory_mib &&
	    room_set_size(host, domid, config->memory_mib, ROOM_FOR_GUEST, error))
		return -1;
	return identity_give(host, domid, config, userdata, error);
}
