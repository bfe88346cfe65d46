// SPDX-License-Identifier: BSD-2-Clause
/* The command that -s names, such as ssh. */
#include <poll.h>
#include <signal.h>
#include <sys/pidfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "cli.h"

#define GRACE_MS 2000
#define NOT_RUN 127

static _Noreturn void run(int link, const char *command, const char *host)
{
	char *script;

	/* Ctrl-C is for chaos to act on: during the hand-over it must not cut the link. */
	signal(SIGINT, SIG_IGN);
	if (dup2(link, STDIN_FILENO) >= 0 && dup2(link, STDOUT_FILENO) >= 0 &&
	    asprintf(&script, "exec %s \"$@\"", command) >= 0)
		execl("/bin/sh", "sh", "-c", script, "sh", host, "chaos", "migrate-receive", NULL);
	perror("chaos: cannot run /bin/sh");
	_exit(NOT_RUN);
}

int transport_start(struct transport *transport, const char *command, const char *host)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return -1;
	transport->link = ends[0];
	transport->process = fork();
	if (!transport->process)
		run(ends[1], command, host);
	close(ends[1]);
	return transport->process < 0 ? -1 : 0;
}

void transport_finish(struct transport *transport)
{
	static const int signals[] = { SIGTERM, SIGKILL };
	struct pollfd ending = { .events = POLLIN };

	if (transport->link >= 0)
		close(transport->link);
	if (transport->process <= 0)
		return;
	ending.fd = pidfd_open(transport->process, 0);
	for (size_t i = 0; i < COUNT_OF(signals); i++)
		if (poll(&ending, 1, GRACE_MS) <= 0)
			kill(transport->process, signals[i]);
	waitpid(transport->process, NULL, 0);
	close(ending.fd);
}
