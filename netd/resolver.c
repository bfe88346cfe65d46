// SPDX-License-Identifier: BSD-2-Clause
/* Starting the front at the first query, and answering its questions. */
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "netd.h"

#define RESTART_MS 1000
#define KEPT_FROM 3

/* UDP and then TCP, for IPv4 and IPv6 each. They are on while there is no front. */
static sd_event_source *listeners[4], *restart_timer;
static pid_t front;

static void set_listeners(int enabled)
{
	for (size_t i = 0; i < COUNT_OF(listeners); i++)
		if (listeners[i])
			sd_event_source_set_enabled(listeners[i], enabled);
}

/* Move them to the lowest numbers, and close all others. */
static void keep_only(int *fds, int count)
{
	for (int i = 0; i < count; i++)
		fds[i] = fcntl(fds[i], F_DUPFD, KEPT_FROM + count);
	for (int i = 0; i < count; i++) {
		close(KEPT_FROM + i);
		fds[i] = dup2(fds[i], KEPT_FROM + i);
	}
	close_range(KEPT_FROM + count, ~0U, 0);
}

static int on_question(sd_event_source *source, int fd, UNUSED uint32_t events,
		       UNUSED void *context)
{
	struct question question;
	struct finding finding;
	ssize_t size = recv(fd, &question, sizeof(question), MSG_DONTWAIT);

	if (size == sizeof(question)) {
		question.name[sizeof(question.name) - 1] = '\0';
		directory_answer(&question, &finding);
		if (send(fd, &finding, sizeof(finding), MSG_DONTWAIT) >= 0)
			return 0;
	}
	service_log("the process that reads queries has failed");
	kill(front, SIGKILL);
	waitpid(front, NULL, 0);
	sd_event_source_set_enabled(source, SD_EVENT_OFF);
	sd_event_source_set_floating(source, false);
	close(fd);
	timer_start(restart_timer, RESTART_MS);
	return 0;
}

static int start_front(sd_event *loop, struct chaos_error *error)
{
	int fds[COUNT_OF(listeners) + 1], ends[2];
	cleanup_close int own = -1, other = -1;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return error_errno(error, "cannot make a socket");
	own = ends[0];
	other = ends[1];
	fds[COUNT_OF(listeners)] = other;
	for (size_t i = 0; i < COUNT_OF(listeners); i++)
		fds[i] = listeners[i] ? sd_event_source_get_io_fd(listeners[i]) : -1;
	front = fork();
	if (front < 0)
		return error_errno(error, "cannot fork");
	if (!front) {
		keep_only(fds, COUNT_OF(fds));
		_exit(!!front_run(
			(struct resolver_sockets){ { fds[0], fds[1] }, { fds[2], fds[3] } },
			fds[4]));
	}
	if (!event_loop_watch(loop, own, on_question, NULL, error))
		return -1;
	take_fd(&own);
	return 0;
}

static int on_first_query(sd_event_source *source, UNUSED int fd, UNUSED uint32_t events,
			  UNUSED void *context)
{
	struct chaos_error error;

	set_listeners(SD_EVENT_OFF);
	if (start_front(sd_event_source_get_event(source), &error)) {
		service_log("%s", error.message);
		timer_start(restart_timer, RESTART_MS);
	}
	return 0;
}

static int on_restart(UNUSED sd_event_source *source, UNUSED uint64_t time, UNUSED void *context)
{
	set_listeners(SD_EVENT_ON);
	return 0;
}

int resolver_start(sd_event *loop)
{
	struct chaos_error error;

	for (int i = 0; i < (int)COUNT_OF(listeners); i++)
		if (netd_listen(loop, family_at(i % 2), i < 2 ? SOCK_DGRAM : SOCK_STREAM,
				NETD_DNS_PORT, on_first_query, &listeners[i]))
			return -1;
	restart_timer = event_loop_add_timer(loop, on_restart, NULL, &error);
	return restart_timer ? 0 : report("%s", error.message);
}
