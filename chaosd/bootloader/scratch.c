// SPDX-License-Identifier: BSD-2-Clause
/* The tmpfs that has a bootloader's disk and takes its output. */
#include <fcntl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "sandbox.h"

#define INODES_MAX "64"
#define RESULT_MAX 16384

static int mount_tmpfs(uint32_t mib)
{
	cleanup_close int setup = fsopen("tmpfs", FSOPEN_CLOEXEC);

	if (setup < 0 || fsconfig(setup, FSCONFIG_SET_STRING, "size", formatted("%um", mib), 0) ||
	    fsconfig(setup, FSCONFIG_SET_STRING, "nr_inodes", INODES_MAX, 0) ||
	    fsconfig(setup, FSCONFIG_SET_STRING, "mode", "0755", 0) ||
	    fsconfig(setup, FSCONFIG_CMD_CREATE, NULL, NULL, 0))
		return -1;
	return fsmount(setup, FSMOUNT_CLOEXEC, MOUNT_ATTR_NOSUID | MOUNT_ATTR_NOEXEC);
}

/* A bootloader opens the disk by its path, and only root may open the host's node. */
int scratch_make(const struct sandbox *sandbox, struct chaos_error *error)
{
	cleanup_close int scratch = mount_tmpfs(sandbox->output_mib);
	struct stat disk;

	if (scratch < 0 || mkdirat(scratch, OUTPUT, 0777) ||
	    mknodat(scratch, RESULT, S_IFREG | 0666, 0))
		return error_errno(error, "cannot make a tmpfs for it");
	if (fstat(sandbox->disk, &disk) || !S_ISBLK(disk.st_mode))
		return error_invalid(error, "it was given no block device");
	if (mknodat(scratch, DISK, S_IFBLK | 0444, disk.st_rdev))
		return error_errno(error, "cannot give it the disk");
	return take_fd(&scratch);
}

bool scratch_is_full(int scratch)
{
	struct statvfs status;

	return !fstatvfs(scratch, &status) && !status.f_bfree;
}

/* The rest of the item if it starts with this word, or NULL. */
static const char *value_of(const char *item, const char *word)
{
	size_t length = strlen(word);

	if (strncmp(item, word, length) != 0 || item[length] != ' ')
		return NULL;
	return item + length + strspn(item + length, " ");
}

static int open_output(int scratch, const char *name)
{
	return openat(scratch, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
}

/* This runs as root, so a path must not lead anywhere else. */
static int take_file(int scratch, struct files *files, enum file_role role, const char *path,
		     struct chaos_error *error)
{
	const char *name;

	if (!path)
		return 0;
	name = strncmp(path, SCRATCH OUTPUT, strlen(SCRATCH OUTPUT)) ?
		       NULL :
		       path + strlen(SCRATCH OUTPUT);
	if (!name || strchr(name + strspn(name, "/"), '/'))
		return error_invalid(error, "\"%.200s\" is not in its output directory", path);
	if (files_put(files, role, 0, open_output(scratch, path + strlen(SCRATCH))))
		return error_errno(error, "cannot open its file \"%.200s\"", name);
	return 0;
}

int scratch_collect(int scratch, struct files *files, char **cmdline, struct chaos_error *error)
{
	const char *kernel = NULL, *ramdisk = NULL, *arguments = NULL;
	cleanup_close int fd = open_output(scratch, RESULT);
	char result[RESULT_MAX + 2] = "";
	ssize_t size = fd < 0 ? -1 : read_fully(fd, result, RESULT_MAX + 1, 0);

	if (size < 0)
		return error_errno(error, "cannot read its result");
	if (size > RESULT_MAX)
		return error_invalid(error, "its result is longer than %d bytes", RESULT_MAX);
	for (const char *item = result; item < result + size; item += strlen(item) + 1) {
		kernel = value_of(item, "kernel") ?: kernel;
		ramdisk = value_of(item, "ramdisk") ?: ramdisk;
		arguments = value_of(item, "args") ?: arguments;
	}
	if (!kernel)
		return error_invalid(error, "it named no kernel");
	if (take_file(scratch, files, FILE_KERNEL, kernel, error) ||
	    take_file(scratch, files, FILE_RAMDISK, ramdisk, error))
		return -1;
	return arguments ? value_copy(cmdline, arguments, error) : 0;
}
