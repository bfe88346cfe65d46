// SPDX-License-Identifier: BSD-2-Clause
/* Being baked, and going on as each of the copies. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "init.h"

#define HOOK "/etc/tinyx/on-copy"
#define USERDATA "/run/userdata"

bool copy_is_due(void)
{
	return !access(COPY_FOLDER, F_OK);
}

/* The kernel's file is for root alone. */
static void hand_over_userdata(const struct settings *settings)
{
	int from = open(COPY_FOLDER "/userdata", O_RDONLY | O_CLOEXEC), to;
	char buffer[4096];
	ssize_t length;

	mkdir("/run", 0755);
	to = open(USERDATA, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0400);
	if (from < 0 || to < 0 || fchown(to, settings->uid, settings->gid))
		die("cannot make " USERDATA ": %s", strerror(errno));
	do
		length = read(from, buffer, sizeof(buffer));
	while (length > 0 && write(to, buffer, length) == length);
	if (length)
		die("cannot write " USERDATA ": %s", strerror(errno));
	close(to);
	close(from);
}

void copy_become(struct settings *settings)
{
	/* A server listens before it has started its workers, and no copy should have to. */
	readiness_await_idle();
	kill(-1, SIGSTOP);
	network_stop(settings);
	sync();
	if (!write_file(COPY_FOLDER "/wait", "1"))
		die("cannot wait to be copied: %s", strerror(errno));

	settings_load_copy(settings);
	identity_take(settings);
	hand_over_userdata(settings);
	network_start(settings);
	if (!access(HOOK, F_OK))
		child_run_hook(settings, HOOK, (const char *[]){ HOOK, NULL });
	if (settings->copy_command)
		child_run_hook(settings, "tinyx.copy",
			       (const char *[]){ "/bin/sh", "-c", settings->copy_command, NULL });
	kill(-1, SIGCONT);
}
