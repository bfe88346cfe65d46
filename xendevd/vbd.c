// SPDX-License-Identifier: BSD-2-Clause
/* Giving a disk's back end the block device that it is to serve. */
#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "base/error.h"
#include "base/system.h"
#include "hotplug.h"
#include "loop.h"

#define PHYSICAL_DEVICE "physical-device"
#define STATE_INIT_WAIT "2"

static int open_device(const char *path, bool writable, struct chaos_error *error)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC), read_only = 0;

	if (fd < 0)
		return error_errno(error, "cannot open it");
	if (!writable || ioctl(fd, BLKROGET, &read_only) || !read_only)
		return fd;
	close_fd(&fd);
	return error_set(error, CHAOS_ERROR_INVALID, "it is read-only (give it access=ro)");
}

/* Returns an open block device. */
static int open_source(const struct noxs_keys *keys, struct chaos_error *error)
{
	const char *source = noxs_keys_get(keys, "source"), *mode = noxs_keys_get(keys, "mode");
	const char *wanted = noxs_keys_get(keys, "source-identity");
	char identity[48] = "", held[32];
	struct stat status = { 0 };
	int pin, fd = -1;

	if (!source || !mode || !wanted)
		return error_set(error, CHAOS_ERROR_INVALID, "it names no source");
	pin = open(source, O_PATH | O_CLOEXEC);
	if (pin >= 0 && !fstat(pin, &status))
		snprintf(identity, sizeof(identity), DEVICE_IDENTITY_FORMAT, status.st_dev,
			 status.st_ino);
	snprintf(held, sizeof(held), "/proc/self/fd/%d", pin);

	if (strcmp(identity, wanted) != 0)
		error_set(error, CHAOS_ERROR_NOT_FOUND,
			  "xendevd cannot reach it at %s (is it in another PID namespace?)",
			  source);
	else if (S_ISBLK(status.st_mode))
		fd = open_device(held, *mode == 'w', error);
	else
		fd = loop_attach(held, *mode == 'w', error);
	close_fd(&pin);
	return fd;
}

/* blkback opens the device during the write, so a loop device is never without a holder. */
static int hand_over(struct hotplug *request, struct chaos_error *error)
{
	int fd = open_source(&request->keys.hidden, error), result = 0;
	struct device_keys keys;
	struct stat status = { 0 };
	char number[32];

	if (fd < 0)
		return -1;
	fstat(fd, &status);
	snprintf(number, sizeof(number), "%x:%x", major(status.st_rdev), minor(status.st_rdev));
	device_keys_init(&keys);
	noxs_keys_set(&keys.hidden, PHYSICAL_DEVICE, number);
	if (device_write(request->noxs, request->device, &keys) ||
	    device_read(request->noxs, request->device, &request->keys))
		result = error_errno(error, "cannot reach its back end");
	close_fd(&fd);
	return result;
}

int vbd_plug(struct hotplug *request, struct chaos_error *error)
{
	const char *state;

	if (!noxs_keys_get(&request->keys.hidden, PHYSICAL_DEVICE) && hand_over(request, error))
		return -1;
	/* The device opened for us, so if blkback gave up, it was its claim that failed. */
	state = noxs_keys_get(&request->keys.back, "state");
	if (state && !strcmp(state, STATE_INIT_WAIT))
		return 0;
	return error_set(error, CHAOS_ERROR_EXISTS,
			 "it is in use: another guest has it, or it is mounted");
}
