// SPDX-License-Identifier: BSD-2-Clause
/* Being baked or forked, and going on as each of the copies or children. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "init.h"

#define HOOK "/etc/tinyx/on-copy"
#define FROZEN FORK_FOLDER "/frozen"
#define USERDATA "/run/userdata"

/* Where the kernel shows who this guest has become. */
struct identity_files {
	const char *name, *words, *userdata;
};

#define FILES_IN(folder) \
	(&(const struct identity_files){ folder "/name", folder "/cmdline", folder "/userdata" })

bool copy_is_due(void)
{
	return !access(COPY_FOLDER, F_OK);
}

/* The kernel's file is for root alone. */
static void hand_over_userdata(const struct settings *settings, const char *path)
{
	int from = open(path, O_RDONLY | O_CLOEXEC), to;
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

static bool has_hook(const struct settings *settings)
{
	return settings->copy_command || !access(HOOK, F_OK);
}

static void run_hooks(const struct settings *settings)
{
	/* A hook may fit the application to the guest's size. Without one, that grows meanwhile. */
	if (!has_hook(settings))
		return;
	write_file(NOXS_FOLDER "/grow", "1");
	if (!access(HOOK, F_OK))
		child_run_hook(settings, HOOK, (const char *[]){ HOOK, NULL });
	if (settings->copy_command)
		child_run_hook(settings, "tinyx.copy",
			       (const char *[]){ "/bin/sh", "-c", settings->copy_command, NULL });
}

static void take_identity(struct settings *settings, const struct identity_files *files)
{
	identity_take(settings);
	if (!settings->is_container)
		hand_over_userdata(settings, files->userdata);
	network_start(settings);
	run_hooks(settings);
}

static void thaw(void)
{
	if (!write_file(FROZEN, "0"))
		die("cannot let the application go on: %s", strerror(errno));
}

void copy_become(struct settings *settings)
{
	const struct identity_files *files = FILES_IN(COPY_FOLDER);
	bool is_frozen;

	/* A server listens before it has started its workers, and no copy should have to. */
	readiness_await_idle();
	/* The kernel may be the user's own, with the first release's patches. */
	is_frozen = write_file(FROZEN, "1");
	if (!is_frozen)
		kill(-1, SIGSTOP);
	network_stop(settings);
	sync();
	if (!write_file(COPY_FOLDER "/wait", "1"))
		die("cannot wait to be copied: %s", strerror(errno));
	settings_load_copy(settings, files->name, files->words);
	/* Frozen processes go on sooner, but a hook can continue only stopped ones. */
	if (is_frozen && has_hook(settings)) {
		kill(-1, SIGSTOP);
		thaw();
		is_frozen = false;
	}
	take_identity(settings, files);
	if (is_frozen)
		thaw();
	else
		kill(-1, SIGCONT);
}

/* A PV guest has no such file, nor has a kernel without chaos's patches. */
void copy_offer_forks(void)
{
	char number[16];

	snprintf(number, sizeof(number), "%d", FORK_SIGNAL);
	write_file(FORK_FOLDER "/signal", number);
}

void copy_become_child(struct settings *settings)
{
	const struct identity_files *files = FILES_IN(FORK_FOLDER);

	network_disown(settings);
	settings_load_copy(settings, files->name, files->words);
	take_identity(settings, files);
	if (settings->is_container)
		container_mend_shares();
	thaw();
}

void copy_release(void)
{
	write_file(FROZEN, "0");
	application_signal(SIGCONT);
}
