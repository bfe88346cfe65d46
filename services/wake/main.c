// SPDX-License-Identifier: BSD-2-Clause
/* chaos-wake: start each guest when traffic arrives for it. link.h says how it is divided. */
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "front/front.h"
#include "keeper/keeper.h"
#include "netlink.h"
#include "process.h"

#define LOCK_FOLDER "/run/chaos-wake"
#define LINK_BUFFER (4 * 1024 * 1024)

/* Before the keeper opens anything of Xen's, so that the front inherits none of it. */
static int start_front(struct keeper *keeper, const struct options *options, pid_t *child)
{
	struct front front = { .catalog = keeper->catalog, .board = keeper->board };
	int ends[2], size = LINK_BUFFER;
	char byte;

	if (front_listen(&front, options))
		return -1;
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return report("cannot make a socket: %m");
	for (int i = 0; i < 2; i++)
		setsockopt(ends[i], SOL_SOCKET, SO_SNDBUFFORCE, &size, sizeof(size));
	keeper->front = ends[0];
	front.keeper = ends[1];
	*child = fork();
	if (*child < 0)
		return report("cannot fork: %m");
	if (!*child) {
		close(keeper->front);
		netlink_close();
		catalog_close_reservations(keeper->catalog);
		_exit(front_run(&front, options) ? EXIT_FAILURE : EXIT_SUCCESS);
	}
	close(front.keeper);
	close(front.udp);
	close(front.tcp);
	return read(keeper->front, &byte, 1) == 1 ? 0 : -1;
}

static int make_absolute(const char **path, char room[PATH_MAX])
{
	char folder[PATH_MAX];

	if (!*path || **path == '/')
		return 0;
	if (!getcwd(folder, sizeof(folder)) ||
	    snprintf(room, PATH_MAX, "%s/%s", folder, *path) >= PATH_MAX)
		return report("cannot find the whole path of \"%s\"", *path);
	*path = room;
	return 0;
}

/* With its parents. */
static int make_folder(const char *path)
{
	char parent[PATH_MAX];

	for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
		snprintf(parent, sizeof(parent), "%.*s", (int)(slash - path), path);
		mkdir(parent, 0755);
	}
	return mkdir(path, 0700) && errno != EEXIST ? -1 : access(path, W_OK | X_OK);
}

/* Until the process exits. Any user could hold a lock on the folder itself. */
static int claim_working_folder(const char *name)
{
	struct stat folder;
	char path[80];
	int lock;

	if (stat(".", &folder))
		return report("cannot enter \"%s\": %m", name);
	snprintf(path, sizeof(path), LOCK_FOLDER "/%lu-%lu.lock", folder.st_dev, folder.st_ino);
	mkdir(LOCK_FOLDER, 0755);
	lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	if (lock < 0)
		return report("cannot make \"%s\": %m", path);
	if (flock(lock, LOCK_EX | LOCK_NB))
		return report("another chaos-wake serves \"%s\"", name);
	return 0;
}

/* The configs' relative paths start there. */
static int enter_folder(struct options *options)
{
	static char saves[PATH_MAX], metrics[PATH_MAX];

	if (make_absolute(&options->saves, saves) || make_absolute(&options->metrics, metrics))
		return -1;
	if (chdir(options->folder))
		return report("cannot enter \"%s\": %m", options->folder);
	if (claim_working_folder(options->folder))
		return -1;
	if (options->action == SLEEP_SAVE && make_folder(options->saves))
		return report("cannot save guests in \"%s\": %m", options->saves);
	return 0;
}

static int run(struct options *options, struct catalog *catalog)
{
	struct keeper keeper = { options, catalog, .front = -1 };
	pid_t front = 0;
	int result;

	raise_file_limit();
	signals_hold();
	if (geteuid())
		return report("it must start as root");
	keeper.board = mmap(NULL, sizeof(*keeper.board) + catalog->count, PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (keeper.board == MAP_FAILED)
		return report("cannot start: %m");
	if (catalog_reserve(catalog))
		return -1;
	for (size_t i = 0; i < catalog->tap_count; i++)
		if (steering_of(&catalog->taps[i])->add_tap(&catalog->taps[i]))
			return -1;
	result = start_front(&keeper, options, &front) || enter_folder(options) ||
		 keeper_run(&keeper);
	if (front > 0 && !kill(front, SIGKILL))
		wait(NULL);
	return result;
}

int main(int argc, char **argv)
{
	static struct catalog catalog;
	struct options options;
	int status = options_parse(&options, argc, argv);

	if (status)
		return status < 0 ? EXIT_USAGE : EXIT_SUCCESS;
	if (catalog_load(&catalog, options.folder))
		status = EXIT_USAGE;
	else if (run(&options, &catalog))
		status = EXIT_FAILURE;
	catalog_release(&catalog);
	return status;
}
