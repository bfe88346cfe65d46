// SPDX-License-Identifier: BSD-2-Clause
/*
 * This program inherits each process that crun leaves behind, also after a failure. One that is not
 * reaped would keep its container from ending. It may end before crun has said which it is.
 */
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/wait.h>

#include "crun.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct child *children;
static int expecting;

static struct child *find_or_add(pid_t pid)
{
	struct child *child = children;

	while (child && (child->pid != pid || (child->is_claimed && child->status >= 0)))
		child = child->next;
	if (child)
		return child;
	child = need(allocate(sizeof(*child), NULL));
	*child = (struct child){ children, pid, -1, eventfd(0, EFD_CLOEXEC), false };
	return children = child;
}

static void drop_unclaimed(void)
{
	for (struct child **place = &children, *child; !expecting && (child = *place);) {
		if (child->is_claimed) {
			place = &child->next;
			continue;
		}
		*place = child->next;
		close_fd(&child->ended);
		free(child);
	}
}

static void reap(void)
{
	int status;

	guard(&lock);
	for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
		struct child *child = find_or_add(pid);

		child->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
		eventfd_write(child->ended, 1);
	}
	drop_unclaimed();
}

void children_reap_for_good(const sigset_t *ends)
{
	for (;; sigwaitinfo(ends, NULL))
		reap();
}

void children_expect(int change)
{
	guard(&lock);
	expecting += change;
	drop_unclaimed();
}

struct child *child_claim(pid_t pid)
{
	struct child *child;

	guard(&lock);
	child = find_or_add(pid);
	child->is_claimed = true;
	return child;
}

int child_wait(const struct child *child)
{
	eventfd_read(child->ended, &(eventfd_t){ 0 });
	guard(&lock);
	return child->status;
}

void child_signal(const struct child *child, int signal)
{
	guard(&lock);
	if (child->status < 0)
		kill(child->pid, signal);
}

void child_forget(struct child *child)
{
	guard(&lock);
	child->is_claimed = false;
	child->pid = 0;
	drop_unclaimed();
}
