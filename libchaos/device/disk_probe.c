// SPDX-License-Identifier: BSD-2-Clause
/* Guessing whether xendevd will refuse a disk as in use, without getting in its way. */
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/block.h"
#include "base/module.h"
#include "device/attached_disks.h"
#include "device/disk.h"
#include "noxs_ioctl.h"

/* The kernel may let go of a disk a moment after its last guest has gone. */
#define LINGER_MS 100

static bool file_is_busy(int pin, bool writable)
{
	cleanup_close int fd = disk_reopen(pin);
	bool is_busy;

	if (fd < 0)
		return false;
	is_busy = flock(fd, (writable ? LOCK_EX : LOCK_SH) | LOCK_NB) ?
			  errno == EWOULDBLOCK :
			  refuses_lease(fd, F_RDLCK) && !is_on_network(fd);
	/* A process that the caller forked meanwhile would keep both past close(). */
	fcntl(fd, F_SETLEASE, F_UNLCK);
	flock(fd, LOCK_UN);
	return is_busy;
}

static void note_writer(const char *bus, uint32_t domid, bool writes, void *found)
{
	(void)bus;
	(void)domid;
	*(bool *)found |= writes;
}

/* Readers share a device, and a claim for even a moment could shut out one that is starting. */
static bool guest_writes_to(const struct stat *disk)
{
	bool found = false;
	struct block_users users = { disk, NOXS_BUS, module_is_loaded(LIMIT_MODULE), note_writer,
				     &found };

	block_visit_users(&users);
	users.bus = XEN_BACKEND_BUS;
	block_visit_users(&users);
	return found;
}

static bool is_busy(int pin, const struct stat *status, bool writable)
{
	cleanup_close int claim = -1;

	if (!S_ISBLK(status->st_mode))
		return file_is_busy(pin, writable);
	if (!writable)
		return guest_writes_to(status);
	claim = reopen(pin, O_RDONLY | O_EXCL | O_CLOEXEC | O_NONBLOCK);
	return claim < 0 && errno == EBUSY;
}

bool disk_seems_busy(int pin, bool writable)
{
	struct patience patience = { .limit_ms = LINGER_MS };
	struct stat status;

	while (!fstat(pin, &status) && is_busy(pin, &status, writable))
		if (patience_nap(&patience))
			return true;
	return false;
}
