// SPDX-License-Identifier: BSD-2-Clause
/* The items of "p9" as devices. Each one's server ends by itself when its guest has gone. */
#include "device/share.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "device/helper.h"
#include "state/folders.h"
#include "store/conduit.h"
#include "store/store.h"

static const struct helper server = {
	.socket = SHARE_SOCKET,
	.unit = "chaos-9pd.socket",
	.program = "chaos-9pd",
	.title = "chaos-9pd",
	.users = "shared directories",
	.name = "chaos-9pd",
	.answer_ms = 60 * 1000,
};

static uint32_t count(const struct chaos_config *config)
{
	return config->share_count;
}

static const struct config_share *share_of(const struct device *device)
{
	return &device->all->config->shares[device->index];
}

static int open_path(const struct device *device, struct chaos_error *error)
{
	const struct devices *all = device->all;
	const char *path = share_of(device)->path;
	int fd;

	if (!device->index && shares_check_others(all->config, error))
		return -1;
	fd = all->opener ? all->opener->open(all->opener->context, FILE_SHARE, "shared directory",
					     path, error) :
			   share_open(all->config, path, all->is_from_peer, error);
	if (fd >= 0 && files_put(all->files, FILE_SHARE, device->index, fd))
		return error_errno(error, "cannot open shared directory \"%.400s\"", path);
	return fd < 0 ? -1 : 0;
}

static int check(const struct device *device, struct chaos_error *error)
{
	struct stat status;

	if (!fstat(files_get(device->all->files, FILE_SHARE, device->index), &status) &&
	    (S_ISDIR(status.st_mode) || S_ISREG(status.st_mode)))
		return 0;
	return error_invalid(error, "p9 path \"%.400s\" is neither a directory nor a plain file",
			     share_of(device)->path);
}

static int add_conduit(const struct device *device, struct files *files)
{
	const struct devices *all = device->all;

	return files_put(files, FILE_INPUT, 0,
			 conduit_stand_in(all->host->noxs,
					  formatted(NOXS_CONDUIT_9P "%s", share_of(device)->tag),
					  all->guest->domid, NOXS_VCHAN_ORDER_MAX));
}

static int add_to_xenstore(const struct device *device, struct noxs_ioc_device address,
			   struct files *files)
{
	const struct devices *all = device->all;
	struct device_keys keys;

	device_keys_init(&keys);
	noxs_keys_set(&keys.back, "tag", share_of(device)->tag);
	noxs_keys_set(&keys.hidden, "security_model", "none");
	if (xenstore_store.add(all->host, address, &keys))
		return -1;
	return files_put(files, FILE_RECORD, 0,
			 openat(all->host->run, formatted(FOLDER_DOMAINS "/%s", all->guest->token),
				O_PATH | O_CLOEXEC));
}

static int attach(const struct device *device, struct chaos_error *error)
{
	const struct record_facts *guest = device->all->guest;
	const struct noxs_ioc_device address = { guest->domid, DEVICE_TYPE_9PFS, device->index };
	const struct config_share *share = share_of(device);
	int pin = files_get(device->all->files, FILE_SHARE, device->index);
	cleanup_files struct files files = { 0 };

	if (files_put(&files, FILE_SHARE, 0, fcntl(pin, F_DUPFD_CLOEXEC, 0)) ||
	    (guest->store == CHAOS_STORE_NOXS ? add_conduit(device, &files) :
						add_to_xenstore(device, address, &files)))
		error_errno(error, "cannot add its device");
	else if (!helper_call(&server, REQUEST_SHARE,
			      FIELDS(field_bytes(TAG_DEVICE, &address, sizeof(address)),
				     field_number(TAG_FLAGS, share->writable ? SHARE_WRITABLE : 0),
				     field_text(TAG_TEXT, share->path)),
			      &files, error))
		return 0;
	return error_prefix(error, "shared directory \"%.400s\"", share->path);
}

int shares_check_suspend(const struct chaos_config *config, enum chaos_store store,
			 struct chaos_error *error)
{
	if (!config->share_count || store == CHAOS_STORE_NOXS)
		return 0;
	return error_unsupported(
		error,
		"a XenStore guest with p9 cannot be saved, migrated or copied, as Linux's 9pfs driver "
		"cannot resume (shut it down instead)");
}

const struct device_class share_class = {
	.type = DEVICE_TYPE_9PFS,
	.count = count,
	.steps = { [DEVICE_OPEN] = open_path, [DEVICE_CHECK] = check, [DEVICE_ATTACH] = attach },
};
