// SPDX-License-Identifier: BSD-2-Clause
/* The console, small files, mounts and power. */
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <mntent.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#include "init.h"

#define MAX_DISKS 256

int die_notifies = -1;

/* One write for each line, so that the application's output cannot split it. */
__attribute__((format(printf, 1, 0))) static void say_list(const char *format, va_list arguments)
{
	char text[512];

	vsnprintf(text, sizeof(text), format, arguments);
	dprintf(STDERR_FILENO, "tinyx: %s\n", text);
}

void say(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say_list(format, arguments);
	va_end(arguments);
}

void die(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say_list(format, arguments);
	va_end(arguments);
	if (getpid() == 1)
		stop_machine(RB_POWER_OFF);
	_exit(write(die_notifies, "", 1) < 0 ? EXIT_FAILURE : 127);
}

int64_t now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * US_PER_SECOND + now.tv_nsec / 1000;
}

ssize_t read_file(const char *path, char *buffer, size_t size)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t length = fd < 0 ? -1 : read(fd, buffer, size - 1);

	buffer[length < 0 ? 0 : length] = '\0';
	if (fd >= 0)
		close(fd);
	return length;
}

bool write_file(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);
	bool written = fd >= 0 && write(fd, text, strlen(text)) >= 0;

	if (fd >= 0)
		close(fd);
	return written;
}

bool parse_number(const char *text, unsigned long most, unsigned long *number)
{
	char *end;

	*number = strtoul(text, &end, 10);
	return isdigit((unsigned char)*text) && !*end && *number <= most;
}

void make_parents(const char *path)
{
	char *copy = strdupa(path);

	for (char *slash = strchr(copy + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		mkdir(copy, 0755);
		*slash = '/';
	}
}

void mount_file_systems(void)
{
	static const struct {
		const char *type, *path, *options;
	} mounts[] = {
		{ "proc", "/proc", NULL },
		{ "sysfs", "/sys", NULL },
		{ "devtmpfs", "/dev", NULL },
		{ "devpts", "/dev/pts", "gid=5,mode=620" },
	};
	static const char *const links[][2] = {
		{ "/proc/self/fd", "/dev/fd" },
		{ "fd/0", "/dev/stdin" },
		{ "fd/1", "/dev/stdout" },
		{ "fd/2", "/dev/stderr" },
	};

	umask(0);
	/* A minimized kernel may lack some of these. */
	for (size_t i = 0; i < ARRAY_SIZE(mounts); i++) {
		mkdir(mounts[i].path, 0755);
		if (mount(mounts[i].type, mounts[i].path, mounts[i].type, MS_NOSUID,
			  mounts[i].options))
			say("cannot mount %s: %s", mounts[i].path, strerror(errno));
	}
	mkdir("/dev/shm", 01777);
	umask(022);
	for (size_t i = 0; i < ARRAY_SIZE(links); i++)
		if (symlink(links[i][0], links[i][1]))
			break;
	/* The root starts with a limit of half the memory, which the image alone may fill. */
	mount(NULL, "/", NULL, MS_REMOUNT, "size=90%,nr_inodes=0,mode=755");
	chmod("/", 0755);
}

void load_modules(void)
{
	char path[48];
	int fd;

	for (unsigned int number = 0;; number++) {
		snprintf(path, sizeof(path), OWN_FOLDER "/modules/%u", number);
		fd = open(path, O_RDONLY | O_CLOEXEC);
		if (fd < 0)
			return;
		if (syscall(SYS_finit_module, fd, "", 0))
			die("cannot load %s: %s", path, strerror(errno));
		close(fd);
	}
}

static void unmount_disks(void)
{
	FILE *table = setmntent("/proc/mounts", "r");
	const struct mntent *entry;
	char *paths[MAX_DISKS];
	size_t count = 0;

	if (!table)
		return;
	while (count < MAX_DISKS && (entry = getmntent(table))) {
		paths[count] = entry->mnt_fsname[0] == '/' ? strdup(entry->mnt_dir) : NULL;
		if (paths[count])
			count++;
	}
	endmntent(table);
	while (count--) {
		/* A disk that is still busy is as clean once it is read-only. */
		if (umount(paths[count]) &&
		    mount(NULL, paths[count], NULL, MS_REMOUNT | MS_RDONLY, NULL))
			say("cannot unmount %s: %s", paths[count], strerror(errno));
		free(paths[count]);
	}
}

void stop_machine(int how)
{
	sync();
	unmount_disks();
	tcdrain(STDERR_FILENO);
	reboot(how);
	_exit(EXIT_FAILURE);
}
