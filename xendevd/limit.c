// SPDX-License-Identifier: BSD-2-Clause
/*
 * A limit is a device of the module dm-chaos-limit between a back end and its disk. It is there
 * before the guest can send a request and goes at its last close, so it needs no process.
 */
#include <linux/fs.h>
#include <stdatomic.h>

#include "base/module.h"
#include "base/uuid.h"
#include "disk.h"

static atomic_bool may_exist;

bool limits_may_exist(void)
{
	return may_exist;
}

void limits_note_one(void)
{
	may_exist = true;
}

/* The device mapper claims what is below it, and other readers must be able to claim this one. */
static int share(int device, struct chaos_error *error)
{
	struct loop_config config = {
		.fd = device,
		.info.lo_flags = LO_FLAGS_AUTOCLEAR | LO_FLAGS_READ_ONLY | LO_FLAGS_DIRECT_IO,
		.info.lo_file_name = LOOP_LABEL "disk",
	};

	if (ioctl(device, BLKSSZGET, &config.block_size))
		return error_errno(error, "cannot find its sector size");
	return loop_configure(&config, error);
}

static int refuse(struct chaos_error *error)
{
	if (errno == EBUSY)
		return error_exists(error, "it is in use: another guest has it, or it is mounted");
	if (!module_is_loaded(LIMIT_MODULE))
		return block_refuse_limits(error);
	return error_errno(error, "cannot limit it");
}

int limit_attach(int device, const struct limit *limit, struct noxs_ioc_device user,
		 struct chaos_error *error)
{
	cleanup_close int loop = limit->is_shared ? share(device, error) : -1, control = -1;
	struct mapper_target target = { .type = "chaos-limit",
					.is_read_only = !limit->is_writable };
	dev_t own = device_number(device), below = limit->is_shared ? device_number(loop) : own;
	char name[DM_NAME_LEN], id[UUID_SIZE] = "";
	int limited;

	if (limit->is_shared && loop < 0)
		return -1;
	if (ioctl(device, BLKGETSIZE64, &target.size))
		return error_errno(error, "cannot find its size");
	control = mapper_open(error);
	if (control < 0)
		return -1;
	limits_note_one();
	uuid_random(id);
	snprintf(name, sizeof(name), LIMIT_NAME_FORMAT, user.domid, user.id, major(own), minor(own),
		 id);
	snprintf(target.text, sizeof(target.text), "%u:%u %u %u", major(below), minor(below),
		 limit->iops, limit->bps);
	limited = mapper_create(control, name, &target);
	return limited < 0 ? refuse(error) : limited;
}
