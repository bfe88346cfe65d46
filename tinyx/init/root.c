// SPDX-License-Identifier: BSD-2-Clause
/* A container's root. It is mounted, and warmed, before the guest is baked. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "agent.h"

#define IMAGE OWN_FOLDER "/image"
#define LAYER OWN_FOLDER "/layer"
#define OLD_LAYER OWN_FOLDER "/old"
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

/* The layer goes with the guest, so nothing is ever worth a flush. */
static void mount_overlay(void)
{
	struct stat top;

	mount_at(IMAGE, "/dev/" NOXS_CONTAINER_IMAGE, "erofs", MS_RDONLY, NULL);
	mount_at(LAYER, "/dev/" NOXS_CONTAINER_LAYER, "ext4", MS_NOATIME,
		 "noinit_itable,nobarrier,no_prefetch_block_bitmaps");
	need(!stat(IMAGE, &top) && !mkdir(LAYER "/work", 0700) && !mkdir(LAYER "/upper", 0700) &&
		     !chown(LAYER "/upper", top.st_uid, top.st_gid) &&
		     !chmod(LAYER "/upper", top.st_mode & ALLPERMS),
	     "layer");
	mount_at(CONTAINER_ROOT, "overlay", "overlay", MS_NOATIME,
		 "lowerdir=" IMAGE ",upperdir=" LAYER "/upper,workdir=" LAYER "/work,"
		 "redirect_dir=on,metacopy=on,index=off,xino=on,volatile");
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
	if (!chroot(CONTAINER_ROOT))
		for (size_t i = 0; i < ARRAY_SIZE(paths); i++)
			warm(paths[i]);
	_exit(0);
}

void root_mount(struct command *command)
{
	char options[48];

	mount_overlay();
	command_take_file(command, LAYER "/" NOXS_CONTAINER_SETTINGS);
	snprintf(options, sizeof(options), "size=%lum,nr_inodes=0", command->memory_mib / 2);
	mount_at("/dev/shm", "shm", "tmpfs", MS_NOSUID | MS_NODEV, options);
	mount_at("/dev/mqueue", "mqueue", "mqueue", MS_NOSUID | MS_NODEV, NULL);
	mkdir(CONTAINER_ROOT "/proc", 0555);
	mkdir(CONTAINER_ROOT "/etc", 0755);
	bind_from_init("/dev", true);
	bind_from_init("/sys", true);
	bind_from_init("/etc/hosts", false);
	bind_from_init("/etc/hostname", false);
	bind_from_init("/etc/resolv.conf", false);
	warm_common_files();
}

void root_flush(void)
{
	int fd = open(LAYER, O_RDONLY | O_CLOEXEC);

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

bool root_show_old(const char *disk)
{
	return !mkdir(OLD_LAYER, 0700) && root_mount_disk(disk, OLD_LAYER, MS_RDONLY) &&
	       !mount("overlay", CONTAINER_ROOT, "overlay", MS_RDONLY,
		      "lowerdir=" OLD_LAYER "/upper:" IMAGE
		      ",redirect_dir=follow,metacopy=on,xino=on");
}

/* pivot_root() cannot leave an initramfs, so this covers it. */
void root_enter(void)
{
	if (chdir(CONTAINER_ROOT) || mount(".", "/", NULL, MS_MOVE, NULL) || chroot(".") ||
	    mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL))
		process_give_up(CANNOT_START, "cannot enter the image: %m");
}
