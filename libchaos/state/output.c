// SPDX-License-Identifier: BSD-2-Clause
#include "state/output.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* A link is followed, as writing to it would. */
static int open_folder(struct output *output, const char *path)
{
	char full[PATH_MAX], *slash;

	if (!realpath(path, full) && snprintf(full, sizeof(full), "%s", path) >= PATH_MAX)
		return ENAMETOOLONG;
	slash = strrchr(full, '/');
	if (snprintf(output->name, sizeof(output->name), "%.*s", NAME_MAX + 1,
		     slash ? slash + 1 : full) > NAME_MAX)
		return ENAMETOOLONG;
	if (slash)
		slash[1] = '\0';
	output->folder = open(slash ? full : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (output->folder < 0)
		return errno;
	return output->name[0] ? 0 : ENOENT;
}

static int check_replaceable(struct output *output, struct chaos_error *error)
{
	cleanup_close int pin = openat(output->folder, output->name, O_PATH | O_CLOEXEC);
	struct stat status;

	if (pin < 0 && errno == ENOENT)
		return 0;
	if (pin < 0 || fstat(pin, &status))
		error_errno(error, "cannot examine it");
	else if (!S_ISREG(status.st_mode))
		error_invalid(error, "it is not a plain file");
	else if (!in_use_exclude(output->run, pin, &output->replaced, error))
		return 0;
	return error_prefix(error, "cannot replace \"%s\"", output->name);
}

static void remove_if_abandoned(const char *name, void *context)
{
	const struct output *output = context;
	cleanup_close int fd = -1;

	if (strncmp(name, INTERIM_PREFIX, strlen(INTERIM_PREFIX)) != 0 ||
	    strlen(name) != INTERIM_SIZE - 1)
		return;
	fd = openat(output->folder, name, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	if (fd >= 0 && !flock(fd, LOCK_EX | LOCK_NB))
		unlinkat(output->folder, name, 0);
}

/* As on NFS. Only here can a kill leave a part behind, so its writer holds a lock on it. */
static void open_with_name(struct output *output)
{
	folder_visit(output->folder, ".", remove_if_abandoned, output);
	if (!folders_interim_name(output->interim))
		output->fd = openat(output->folder, output->interim,
				    O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (output->fd >= 0)
		flock(output->fd, LOCK_EX | LOCK_NB);
}

int output_open(struct output *output, int run, const char *path, struct chaos_error *error)
{
	struct stat status;

	*output = (struct output){ .fd = -1, .folder = -1, .run = run, .replaced = -1 };
	if (!stat(path, &status) && !S_ISREG(status.st_mode))
		return error_invalid(error, "\"%.400s\" is not a plain file", path);
	errno = open_folder(output, path);
	if (errno)
		return error_errno(error, "cannot create \"%.400s\"", path);
	if (check_replaceable(output, error))
		return -1;
	output->fd = openat(output->folder, ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
	if (output->fd < 0 && errno == EOPNOTSUPP)
		open_with_name(output);
	return output->fd < 0 ? error_errno(error, "cannot create \"%.400s\"", path) : 0;
}

/* Only a rename replaces a file, and only a file with a name can be renamed. */
static int give_name(struct output *output)
{
	if (!output->interim[0]) {
		if (!link_open_file(output->fd, output->folder, output->name))
			return 0;
		if (errno != EEXIST || folders_interim_name(output->interim) ||
		    link_open_file(output->fd, output->folder, output->interim))
			return -1;
	}
	if (renameat(output->folder, output->interim, output->folder, output->name))
		return -1;
	output->interim[0] = '\0';
	return 0;
}

int output_sync(const struct output *output, struct chaos_error *error)
{
	return fsync(output->fd) ? error_errno(error, "cannot finish the file") : 0;
}

int output_commit(struct output *output, struct chaos_error *error)
{
	if (output_sync(output, error))
		return -1;
	/* Writing may have taken minutes, in which a guest may have come to have a file there. */
	if (output->replaced < 0 && check_replaceable(output, error))
		return -1;
	if (give_name(output))
		return error_errno(error, "cannot finish the file");
	if (fsync(output->folder) && errno != EINVAL)
		return error_errno(error,
				   "the file is whole, but its name may not outlast a power cut");
	return 0;
}

void output_close(struct output *output)
{
	if (output->interim[0])
		unlinkat(output->folder, output->interim, 0);
	close_fd(&output->fd);
	close_fd(&output->replaced);
	close_fd(&output->folder);
}
