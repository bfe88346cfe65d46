// SPDX-License-Identifier: BSD-2-Clause
/* A container's root. It is mounted, and warmed, before the guest is baked. */
#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "agent.h"

#define IMAGE OWN_FOLDER "/image"
#define LAYER OWN_FOLDER "/layer"
#define OLD_LAYER OWN_FOLDER "/old"
#define OVERLAY_OPTIONS                                                       \
	"lowerdir=" IMAGE ",upperdir=" LAYER "/upper,workdir=" LAYER "/work," \
	"redirect_dir=on,metacopy=off,index=off,xino=on"
#define DISK_PATIENCE_US (30 * US_PER_SECOND)
#define DISK_POLL_US 500
#define WARM_BYTES_MAX (3 * 1024 * 1024)

static void need(bool has_worked, const char *what)
{
	if (!has_worked)
		die("cannot set up the container's %s: %s", what, strerror(errno));
}

static void mount_at(const char *path, const char *source, const char *type, unsigned long flags,
		     const char *options)
{
	mkdir(path, 0755);
	need(!mount(source, path, type, flags, options), path);
}

static bool make_upper(void)
{
	struct stat top;

	mkdir(LAYER "/work", 0700);
	if (mkdir(LAYER "/upper", 0700))
		return errno == EEXIST;
	return !stat(IMAGE, &top) && !chown(LAYER "/upper", top.st_uid, top.st_gid) &&
	       !chmod(LAYER "/upper", top.st_mode & ALLPERMS);
}

/* With metacopy, a file whose mode has changed would be damaged above a later image. */
static bool mount_overlay(void)
{
	mkdir(CONTAINER_ROOT, 0755);
	return make_upper() &&
	       !mount("overlay", CONTAINER_ROOT, "overlay", MS_NOATIME, OVERLAY_OPTIONS);
}

/* Whatever the image has there, such as a link, gives way. */
static void bind_from_init(const char *path, bool is_folder)
{
	char target[64];

	snprintf(target, sizeof(target), CONTAINER_ROOT "%s", path);
	unlink(target);
	if (is_folder)
		mkdir(target, 0755);
	else
		mknod(target, S_IFREG | 0644, 0);
	need(!mount(path, target, NULL, MS_BIND | MS_REC, NULL), path);
}

static void warm(const char *path)
{
	static char buffer[16384];
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	struct stat status;

	if (fd < 0)
		return;
	if (!fstat(fd, &status) && S_ISREG(status.st_mode) && status.st_size <= WARM_BYTES_MAX)
		while (read(fd, buffer, sizeof(buffer)) > 0)
			;
	close(fd);
}

static void warm_listed_files(void)
{
	static char list[4096];

	read_file("/" NOXS_CONTAINER_WARM, list, sizeof(list));
	for (char *rest = list, *path; (path = strsep(&rest, ":"));)
		warm(path);
}

/* What nearly every command reads is then in each copy's memory. None of it runs. */
static void warm_common_files(void)
{
	static const char *const paths[] = {
		"/etc/passwd",
		"/etc/group",
		"/etc/ld.so.cache",
		"/etc/ld.so.preload",
		"/lib64/ld-linux-x86-64.so.2",
		"/lib/x86_64-linux-gnu/libc.so.6",
		"/lib64/libc.so.6",
		"/lib/ld-musl-x86_64.so.1",
		"/bin/sh",
		"/usr/bin/env",
		"/usr/local/sbin/env",
		"/usr/local/bin/env",
		"/usr/sbin/env",
	};
	pid_t pid = fork();

	if (pid) {
		waitpid(pid, NULL, 0);
		return;
	}
	if (chroot(CONTAINER_ROOT))
		_exit(0);
	for (size_t i = 0; i < ARRAY_SIZE(paths); i++)
		warm(paths[i]);
	warm_listed_files();
	_exit(0);
}

static void furnish(void)
{
	mkdir(CONTAINER_ROOT "/proc", 0555);
	mkdir(CONTAINER_ROOT "/etc", 0755);
	bind_from_init("/dev", true);
	bind_from_init("/sys", true);
	bind_from_init("/etc/hosts", false);
	bind_from_init("/etc/hostname", false);
	bind_from_init("/etc/resolv.conf", false);
}

/* Most containers do not outlast the host, whose disk then never needs a flush. */
void root_mount(struct command *command)
{
	char options[48];

	mount_at(IMAGE, "/dev/" NOXS_CONTAINER_IMAGE, "erofs", MS_RDONLY, NULL);
	mount_at(LAYER, "/dev/" NOXS_CONTAINER_LAYER, "ext4", MS_NOATIME,
		 "noinit_itable,nobarrier,no_prefetch_block_bitmaps");
	command_take_file(command, LAYER "/" NOXS_CONTAINER_SETTINGS);
	need(mount_overlay(), "layer");
	snprintf(options, sizeof(options), "size=%lum,nr_inodes=0", command->memory_mib / 2);
	mount_at("/dev/shm", "shm", "tmpfs", MS_NOSUID | MS_NODEV, options);
	mount_at("/dev/mqueue", "mqueue", "mqueue", MS_NOSUID | MS_NODEV, NULL);
	furnish();
	warm_common_files();
}

bool root_heed_flushes(void)
{
	return !mount(NULL, LAYER, NULL, MS_REMOUNT | MS_NOATIME, "barrier");
}

/* Linux remembers the empty layer that it was baked with, so the kept one is another disk. */
bool root_take_layer(const char *disk)
{
	if (!root_mount_disk(disk, LAYER, MS_NOATIME) || !mount_overlay())
		return false;
	furnish();
	return true;
}

void root_flush(bool freezes)
{
	int fd = open(LAYER, O_RDONLY | O_CLOEXEC);

	if (!freezes || ioctl(fd, FIFREEZE, 0))
		syncfs(fd);
	close(fd);
}

/* A copy's new disks are still being connected. */
bool root_mount_disk(const char *disk, const char *path, unsigned long flags)
{
	int64_t deadline = now_us() + DISK_PATIENCE_US;
	char device[32];

	snprintf(device, sizeof(device), "/dev/%s", disk);
	while (mount(device, path, "ext4", flags, "noinit_itable")) {
		if ((errno != ENOENT && errno != ENXIO) || now_us() > deadline)
			return false;
		usleep(DISK_POLL_US);
	}
	return true;
}

/* A read-only disk cannot take a journal's replay. */
static bool mount_old(const char *disk)
{
	char device[32];

	snprintf(device, sizeof(device), "/dev/%s", disk);
	return root_mount_disk(disk, OLD_LAYER, MS_RDONLY) ||
	       (errno == EROFS && !mount(device, OLD_LAYER, "ext4", MS_RDONLY, "noload"));
}

bool root_show_old(const char *disk)
{
	return !mkdir(OLD_LAYER, 0700) && mount_old(disk) &&
	       !mount("overlay", CONTAINER_ROOT, "overlay", MS_RDONLY,
		      "lowerdir=" OLD_LAYER "/upper:" IMAGE ",redirect_dir=follow,xino=on");
}

/* pivot_root() cannot leave an initramfs, so this covers it. */
void root_enter(void)
{
	if (chdir(CONTAINER_ROOT) || mount(".", "/", NULL, MS_MOVE, NULL) || chroot(".") ||
	    mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL))
		process_give_up(CANNOT_START, "cannot enter the image: %m");
}
