// SPDX-License-Identifier: BSD-2-Clause
/* Guessing whether xendevd will refuse a disk as in use, without getting in its way. */
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "device/attached_disks.h"
#include "device/disk.h"
#include "noxs_ioctl.h"

/* The kernel may let go of a disk a moment after its last guest has gone. */
#define LINGER_MS 100

struct writer_search {
	const char *bus;
	struct short_text device;
	bool found;
};

/* Whoever opens the file breaks the lease, and the usual signal for that would end this process. */
static bool has_writer(int fd)
{
	return !fcntl(fd, F_SETSIG, SIGURG) && fcntl(fd, F_SETLEASE, F_RDLCK) && errno == EAGAIN &&
	       !is_on_network(fd);
}

static bool file_is_busy(int pin, bool writable)
{
	cleanup_close int fd = disk_reopen(pin);
	bool is_busy;

	if (fd < 0)
		return false;
	is_busy = flock(fd, (writable ? LOCK_EX : LOCK_SH) | LOCK_NB) ? errno == EWOULDBLOCK :
									has_writer(fd);
	/* A process that the caller forked meanwhile would keep both past close(). */
	fcntl(fd, F_SETLEASE, F_UNLCK);
	flock(fd, LOCK_UN);
	return is_busy;
}

static void note_writer(const char *name, void *context)
{
	struct writer_search *search = context;
	char line[32];

	search->found |=
		!strncmp(name, "vbd-", 4) &&
		read_line(line, sizeof(line), "/sys/bus/%s/devices/%s/physical_device", search->bus,
			  name) &&
		!strcmp(line, search->device.text) &&
		read_line(line, sizeof(line), "/sys/bus/%s/devices/%s/mode", search->bus, name) &&
		strchr(line, 'w');
}

/* Readers share a device, and a claim for even a moment could shut out one that is starting. */
static bool guest_writes_to(dev_t device)
{
	static const char *const buses[] = { NOXS_BUS, "xen-backend" };
	struct writer_search search = { .device =
						short_text("%x:%x", major(device), minor(device)) };

	for (size_t i = 0; i < COUNT_OF(buses); i++) {
		search.bus = buses[i];
		folder_visit(AT_FDCWD, formatted("/sys/bus/%s/devices", buses[i]), note_writer,
			     &search);
	}
	return search.found;
}

static bool is_busy(int pin, const struct stat *status, bool writable)
{
	cleanup_close int claim = -1;

	if (!S_ISBLK(status->st_mode))
		return file_is_busy(pin, writable);
	if (!writable)
		return guest_writes_to(status->st_rdev);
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
