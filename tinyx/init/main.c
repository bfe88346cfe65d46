// SPDX-License-Identifier: BSD-2-Clause
/* Bring the guest up, watch over the application, and bring the guest down. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/reboot.h>
#include <sys/wait.h>
#include <unistd.h>

#include "init.h"

#define STOP_SECONDS 10
#define KILL_SECONDS 2
#define FOREVER (-1)

/* BusyBox's halt, poweroff and reboot send the first three, and ctrl-alt-del the fourth. */
static const int handled[] = { SIGUSR1, SIGUSR2, SIGTERM, SIGINT, SIGCHLD };

static struct settings settings;
static sigset_t signals;

static int await_signal(const sigset_t *set, int64_t timeout_us)
{
	struct timespec timeout = { timeout_us / US_PER_SECOND, timeout_us % US_PER_SECOND * 1000 };

	return sigtimedwait(set, NULL, timeout_us == FOREVER ? NULL : &timeout);
}

static bool await_application_end(int seconds)
{
	int64_t deadline = now_us() + seconds * US_PER_SECOND, left;

	for (;;) {
		while (waitpid(-1, NULL, WNOHANG) > 0)
			;
		if (!application_signal(0))
			return true;
		left = deadline - now_us();
		if (left <= 0)
			return false;
		await_signal(&signals, left);
	}
}

static __attribute__((noreturn)) void shut_down(int how)
{
	application_signal(settings.stop_signal);
	if (!await_application_end(STOP_SECONDS))
		say("the application did not stop in %d s, and is killed", STOP_SECONDS);
	kill(-1, SIGKILL);
	await_application_end(KILL_SECONDS);
	say(how == RB_AUTOBOOT ? "rebooting" : "powering off");
	stop_machine(how);
}

/*
 * Reap whatever has ended, and say whether the application has. A first process
 * that succeeds and leaves others behind has become a daemon, and lasts as long
 * as they do.
 */
static bool reap(pid_t *first, int *status)
{
	int ended_status;
	pid_t ended;

	while ((ended = waitpid(-1, &ended_status, WNOHANG)) > 0) {
		if (*first && ended != *first)
			continue;
		*status = ended_status;
		if (*first && ended_status)
			return true;
		*first = 0;
	}
	return settings.argv[0] && !*first && !application_signal(0);
}

static __attribute__((noreturn)) void supervise(pid_t first)
{
	struct ready_wait wait = { .started_us = now_us(), .busy_us = now_us() };
	bool ready = false;
	int status = 0;

	for (;;) {
		int64_t pause_us = ready ? FOREVER : readiness_check(&settings, &wait);
		int number;

		if (!ready && pause_us == READY_NEVER)
			shut_down(RB_POWER_OFF);
		if (!pause_us) {
			if (copy_is_due())
				copy_become(&settings);
			readiness_report();
			ready = true;
			continue;
		}
		number = await_signal(&signals, pause_us);
		if (number == SIGTERM || number == SIGINT)
			shut_down(RB_AUTOBOOT);
		if (number == SIGUSR1 || number == SIGUSR2)
			shut_down(RB_POWER_OFF);
		if (number == SIGCHLD && reap(&first, &status))
			break;
	}
	/* A job that has done its work did not fail to start. */
	if (!ready && !status && settings.ready == READY_AUTO)
		readiness_report();
	application_report(status);
	shut_down(RB_POWER_OFF);
}

/* The kernel goes on after a failure to unpack. The last file shows whether there was one. */
static void check_image(void)
{
	char mark[8];

	read_file(OWN_FOLDER "/whole", mark, sizeof(mark));
	if (strcmp(mark, "whole") != 0)
		die("too little memory: the initramfs was only partly unpacked (raise \"memory\")");
	/* A folder cannot replace a link in one step. */
	if (rename(OWN_FOLDER "/displaced", "/init") && errno == ENOTDIR && !unlink("/init"))
		rename(OWN_FOLDER "/displaced", "/init");
}

int main(int argc, char **argv)
{
	if (getpid() != 1)
		return argc == 2 ? network_dhcp_event(argv[1]) : EXIT_FAILURE;

	sigemptyset(&signals);
	for (size_t i = 0; i < ARRAY_SIZE(handled); i++)
		sigaddset(&signals, handled[i]);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	reboot(RB_DISABLE_CAD);

	check_image();
	mount_file_systems();
	load_modules();
	settings_load(&settings);
	set_host_name(settings.hostname);
	network_start(&settings);
	supervise(settings.argv[0] ? application_start(&settings) : 0);
}
