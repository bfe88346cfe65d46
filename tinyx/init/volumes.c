// SPDX-License-Identifier: BSD-2-Clause
/* A container's volumes: disks, and directories or files of the host's. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <linux/openat2.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "agent.h"

#define STAGE OWN_FOLDER "/stage"
#define DATA STAGE "/" NOXS_VOLUME_DATA
#define SEED STAGE "/seed"
/* Each side sees the other's writes at once, and a file can still be mapped. */
#define SHARE_OPTIONS "trans=xen,version=9p2000.L,access=client,cache=mmap,directio,msize=131072"

static bool is_share(const struct volume *volume)
{
	return volume->kind == VOLUME_SHARE;
}

static bool run_busybox(const char *const *argv)
{
	pid_t pid = fork();
	int status = -1;

	if (!pid) {
		execv(BUSYBOX, (char *const *)argv);
		_exit(1);
	}
	errno = EIO;
	return pid > 0 && waitpid(pid, &status, 0) == pid && !status;
}

static bool is_empty(const char *path)
{
	DIR *folder = opendir(path);
	int count = 0;

	while (folder && count <= 2 && readdir(folder))
		count++;
	if (folder)
		closedir(folder);
	return count == 2;
}

static int open_in_root(const char *path)
{
	const struct open_how how = { .flags = O_PATH | O_DIRECTORY, .resolve = RESOLVE_IN_ROOT };
	int root = open(CONTAINER_ROOT, O_PATH | O_CLOEXEC);
	int folder = syscall(SYS_openat2, root, path, &how, sizeof(how));

	close(root);
	return folder;
}

/* As with Docker, an empty volume gets what the image has there. It gets all of it or nothing. */
static bool seed(const char *path)
{
	int folder = is_empty(DATA) ? open_in_root(path) : -1;
	char source[32];
	bool is_done;

	if (folder < 0)
		return true;
	snprintf(source, sizeof(source), "/proc/self/fd/%d/.", folder);
	is_done = (access(SEED, F_OK) || run_busybox((const char *[]){ "rm", "-r", SEED, NULL })) &&
		  run_busybox((const char *[]){ "cp", "-a", source, (SEED), NULL });
	close(folder);
	sync();
	return is_done && !rename(SEED, DATA);
}

static int open_own(const char *path)
{
	pid_t pid = fork();
	int folder, fd;

	if (!pid) {
		if (!chroot(CONTAINER_ROOT)) {
			make_parents(path);
			mkdir(path, 0755);
		}
		_exit(0);
	}
	waitpid(pid, NULL, 0);
	folder = open_in_root(path);
	if (folder < 0)
		return -1;
	fd = open_tree(folder, "", OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_EMPTY_PATH);
	close(folder);
	return fd;
}

/* A source such as "v0/file" is the one file of that share. */
static bool mount_share(const struct volume *volume, unsigned long flags)
{
	return !mount(strndupa(volume->source, strcspn(volume->source, "/")), STAGE, "9p", flags,
		      SHARE_OPTIONS);
}

int volume_open(const struct volume *volume)
{
	unsigned long flags = volume->is_writable ? 0 : MS_RDONLY;
	char top[64] = DATA;
	int fd = -1, cause;

	if (volume->kind == VOLUME_OWN)
		return open_own(volume->path);
	mkdir(STAGE, 0700);
	if (is_share(volume) ? !mount_share(volume, flags) :
			       !root_mount_disk(volume->source, STAGE, flags))
		return -1;
	if (is_share(volume))
		snprintf(top, sizeof(top), STAGE "%s", strchr(volume->source, '/') ?: "");
	if (is_share(volume) || !volume->is_writable || seed(volume->path))
		fd = open_tree(AT_FDCWD, top, OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC);
	cause = errno;
	umount2(STAGE, MNT_DETACH);
	errno = cause;
	return fd;
}

bool volume_place(const struct volume *volume, int mount)
{
	struct stat status;

	if (fstat(mount, &status))
		return false;
	make_parents(volume->path);
	if (S_ISDIR(status.st_mode))
		mkdir(volume->path, 0755);
	else
		mknod(volume->path, S_IFREG | 0644, 0);
	return !move_mount(mount, "", AT_FDCWD, volume->path,
			   MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_SYMLINKS);
}

void volume_flush(const struct volume *volume, bool is_last)
{
	int fd;

	if (!volume->is_writable || volume->kind == VOLUME_OWN)
		return;
	fd = open(volume->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (!is_last || is_share(volume) || ioctl(fd, FIFREEZE, 0))
		syncfs(fd);
	close(fd);
}

static bool has_lost_a_share(const struct command *command)
{
	struct statfs status;

	for (size_t i = 0; i < command->volume_count; i++)
		if (is_share(&command->volumes[i]) && statfs(command->volumes[i].path, &status) &&
		    (errno == EIO || errno == ECONNRESET))
			return true;
	return false;
}

static bool is_below_a_share(const struct command *command, size_t index)
{
	const char *path = command->volumes[index].path;

	for (const struct volume *above = command->volumes; above < command->volumes + index;
	     above++)
		if (is_share(above) && !strncmp(path, above->path, strlen(above->path)) &&
		    path[strlen(above->path)] == '/')
			return true;
	return false;
}

/* All shares are lost together. A disk's volume that lies in one is lost from sight with it. */
void volumes_mend(const struct command *command)
{
	int outside = open("/proc/self/ns/mnt", O_RDONLY | O_CLOEXEC), mounts[MAX_VOLUMES];
	const size_t count = command->volume_count;

	if (!container_enter_mounts() || !has_lost_a_share(command) ||
	    setns(outside, CLONE_NEWNS) || unshare(CLONE_NEWNS))
		return;
	for (size_t i = 0; i < count; i++)
		mounts[i] = is_share(&command->volumes[i]) || is_below_a_share(command, i) ?
				    volume_open(&command->volumes[i]) :
				    -1;
	if (!container_enter_mounts())
		return;
	for (size_t i = 0; i < count; i++) {
		const struct volume *volume = &command->volumes[i];

		if (mounts[i] < 0 && !is_share(volume))
			continue;
		if (mounts[i] >= 0)
			umount2(volume->path, MNT_DETACH);
		if (mounts[i] < 0 || !volume_place(volume, mounts[i]))
			say("cannot mount %s again", volume->path);
	}
}
