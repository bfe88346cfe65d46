// SPDX-License-Identifier: BSD-2-Clause
/* Taking the host's calls, each of which runs one more command in the guest. */
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "agent.h"

#define START_TIMEOUT_MS 60000

static int acceptor = -1;
static bool is_offered;

int agent_await_call(const char *name)
{
	int fd = open("/dev/conduit", O_RDWR | O_CLOEXEC | O_NONBLOCK);

	if (fd >= 0 && dprintf(fd, "accept %s", name) < 0) {
		close(fd);
		return -1;
	}
	return fd;
}

static void accept_next(void)
{
	acceptor = agent_await_call(NOXS_AGENT_NAME);
	if (acceptor >= 0) {
		fcntl(acceptor, F_SETOWN, getpid());
		fcntl(acceptor, F_SETFL, O_ASYNC | O_NONBLOCK);
	}
}

/* A guest under XenStore has no conduits, nor has a kernel without chaos's patches. */
void agent_offer(void)
{
	char version[8];

	accept_next();
	is_offered = acceptor >= 0;
	snprintf(version, sizeof(version), "%d", NOXS_AGENT_VERSION);
	if (is_offered)
		write_file(NOXS_FOLDER "/agent", version);
}

static void take_application(struct command *command, const struct settings *settings)
{
	for (char *const *variable = settings->env; *variable; variable++)
		command_set(command, *variable, true);
	command->workdir = settings->workdir;
}

static __attribute__((noreturn)) void serve(int link, const struct settings *settings)
{
	static struct noxs_inbox inbox;
	struct session session = { .link = link, .inbox = &inbox };
	struct place place = { settings, NULL, 0 };

	fcntl(link, F_SETFL, O_NONBLOCK);
	if (!settings->is_container)
		take_application(&session.command, settings);
	else if (!container_admit(&session, &place))
		_exit(EXIT_SUCCESS);
	if (!relay_take_start(&session, START_TIMEOUT_MS))
		_exit(EXIT_SUCCESS);
	if (session.command.is_flush) {
		container_flush(&session.command);
		_exit(EXIT_SUCCESS);
	}
	if (!process_start(&session.process, &session.command, &place)) {
		relay_send(&session, NOXS_FRAME_FAILED, session.process.status,
			   session.process.why);
		_exit(EXIT_SUCCESS);
	}
	relay_send(&session, NOXS_FRAME_STARTED, 0, "");
	relay_send(&session, NOXS_FRAME_EXIT, relay_run(&session), "");
	_exit(EXIT_SUCCESS);
}

void agent_check(const struct settings *settings)
{
	struct pollfd call = { .events = POLLOUT };

	/* Each slot was in use. */
	if (is_offered && acceptor < 0)
		accept_next();
	while ((call.fd = acceptor) >= 0 && poll(&call, 1, 0) > 0) {
		if (!(call.revents & POLLHUP) && !fork())
			serve(acceptor, settings);
		close(acceptor);
		acceptor = -1;
		/* It would fail again at once. */
		if (!(call.revents & POLLERR))
			accept_next();
	}
}

void agent_forget(void)
{
	if (acceptor >= 0)
		close(acceptor);
}
