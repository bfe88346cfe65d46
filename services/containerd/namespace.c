// SPDX-License-Identifier: BSD-2-Clause
/*
 * Clients take /proc/PID/ns/net for a task's network, and name a task by its PID when another is to
 * join its namespaces. A process in a guest has none here, so a thread of the shim stands in.
 */
#include <sched.h>
#include <semaphore.h>
#include <sys/stat.h>

#include "netlink.h"
#include "network.h"

#define OWN_NAMESPACE "/proc/thread-self/ns/net"

struct launch {
	struct stand_in *stand_in;
	int wait, cause;
	sem_t is_done;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int shared = -1;

static void *stand(void *context)
{
	struct launch *launch = context;
	cleanup_close int wait = launch->wait;

	if (shared < 0 && !unshare(CLONE_NEWNET))
		shared = open(OWN_NAMESPACE, O_RDONLY | O_CLOEXEC);
	if (shared < 0 || setns(shared, CLONE_NEWNET))
		launch->cause = errno;
	launch->stand_in->id = gettid();
	sem_post(&launch->is_done);
	while (read(wait, &(char){ 0 }, 1) < 0)
		;
	return NULL;
}

/* The guest would take Dom0's own interfaces. */
static int open_namespace(const char *path, struct chaos_error *error)
{
	cleanup_close int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	struct stat given, own;

	if (fd < 0 || fstat(fd, &given) || stat(OWN_NAMESPACE, &own))
		return error_errno(error, "cannot open the network namespace %.200s", path);
	if (given.st_dev == own.st_dev && given.st_ino == own.st_ino)
		return error_invalid(error, "a guest cannot share the host's network namespace");
	shared = take_fd(&fd);
	return 0;
}

int stand_in_start(struct stand_in *stand_in, const char *path, struct chaos_error *error)
{
	struct launch launch = { .stand_in = stand_in };
	int ends[2];

	guard(&lock);
	if (path && open_namespace(path, error))
		return -1;
	if (pipe2(ends, O_CLOEXEC))
		return error_errno(error, "cannot make a pipe");
	launch.wait = ends[0];
	stand_in->release = ends[1];
	sem_init(&launch.is_done, 0, 0);
	thread_detach(stand, &launch);
	while (sem_wait(&launch.is_done))
		;
	errno = launch.cause;
	return errno ? error_errno(error, "cannot enter the task's network namespace") : 0;
}

void stand_in_stop(struct stand_in *stand_in)
{
	if (stand_in->id)
		close_fd(&stand_in->release);
}

int namespace_fd(void)
{
	return shared;
}

int namespace_visit(int (*run)(void *context, struct chaos_error *error), void *context,
		    struct chaos_error *error)
{
	cleanup_close int own = open(OWN_NAMESPACE, O_RDONLY | O_CLOEXEC);
	int result;

	if (own < 0 || setns(shared, CLONE_NEWNET))
		return error_errno(error, "cannot enter the task's network namespace");
	netlink_close();
	result = run(context, error);
	netlink_close();
	if (setns(own, CLONE_NEWNET))
		_exit(-report("cannot return to the host's network: %m"));
	return result;
}
