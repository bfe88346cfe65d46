// SPDX-License-Identifier: BSD-2-Clause
/*
 * A claim is an empty loop device that keeps the block device open with O_EXCL. So it outlasts
 * this daemon, and the guest's requests do not pass through it.
 */
#include "disk.h"

/* Past the end of any device. */
#define OFFSET (1ULL << 62)
/* A claim's label goes on with "r" or "w", and the name of its back end. */
#define LABEL LOOP_LABEL "claim:"

struct sweep {
	dev_t wanted; /* by a reader, or 0 */
	bool has_failed;
};

/* So that a host with none never looks at its loop devices. */
static bool may_have_claims = true;

int claim_take(const char *path, const char *backend, bool writable, struct chaos_error *error)
{
	cleanup_close int device = open(path, O_RDONLY | O_EXCL | O_CLOEXEC), loop = -1;
	struct loop_config config = { .fd = device, .info.lo_offset = OFFSET };

	if (device < 0 && errno == EBUSY)
		return error_set(error, CHAOS_ERROR_EXISTS,
				 "it is in use: another guest has it, or it is mounted");
	if (device < 0)
		return error_errno(error, "cannot claim it");
	snprintf((char *)config.info.lo_file_name, LO_NAME_SIZE, LABEL "%c%s", writable ? 'w' : 'r',
		 backend);
	may_have_claims = true;
	loop = loop_configure(&config, error);
	return loop < 0 ? -1 : 0;
}

static bool is_due(const struct sweep *sweep, const struct loop_info64 *info)
{
	const char *use = (const char *)info->lo_file_name + strlen(LABEL);

	if (*use == 'r' && sweep->wanted && block_overlap(sweep->wanted, info->lo_rdevice))
		return true;
	return !sharing_has_user(info->lo_rdevice, use + 1, *use == 'r');
}

static void sweep_one(const char *name, void *context)
{
	struct sweep *sweep = context;
	struct loop_info64 info;
	char text[32];
	cleanup_close int loop = -1;

	if (!read_line(text, sizeof(text), "/sys/block/%s/loop/offset", name) ||
	    strtoull(text, NULL, 10) != OFFSET)
		return;
	snprintf(text, sizeof(text), "/dev/%s", name);
	loop = open(text, O_RDONLY | O_CLOEXEC);
	if (loop < 0 || ioctl(loop, LOOP_GET_STATUS64, &info)) {
		sweep->has_failed = true;
	} else if (!strncmp((const char *)info.lo_file_name, LABEL, strlen(LABEL))) {
		if (is_due(sweep, &info))
			sweep->has_failed |= ioctl(loop, LOOP_CLR_FD) != 0;
		else
			may_have_claims = true;
	}
}

static int sweep_for(dev_t wanted)
{
	struct sweep sweep = { .wanted = wanted };

	if (!may_have_claims)
		return 0;
	may_have_claims = false;
	if (!folder_visit(AT_FDCWD, "/sys/block", sweep_one, &sweep) && !sweep.has_failed)
		return 0;
	may_have_claims = true;
	return -1;
}

int claim_sweep(void)
{
	return sweep_for(0);
}

void claim_make_way(dev_t device, bool writable)
{
	sweep_for(writable ? 0 : device);
}
