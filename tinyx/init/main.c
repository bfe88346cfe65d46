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

/* The process of the application that was the last to end. */
struct ending {
	pid_t pid;
	int status;
};

static struct settings settings;

/*
 * Reap whatever has ended, and say whether the application has. A first process
 * that succeeds and leaves others behind has become a daemon, and lasts as long
 * as they do.
 */
static bool reap(pid_t *first, struct ending *last)
{
	int ended_status;
	pid_t ended;

	while ((ended = waitpid(-1, &ended_status, WNOHANG)) > 0) {
		if (*first && ended != *first)
			continue;
		*last = (struct ending){ ended, ended_status };
		if (*first && (ended_status || settings.is_container))
			return true;
		*first = 0;
	}
	return settings.argv[0] && !*first && !application_signal(0);
}

static __attribute__((noreturn)) void supervise(pid_t first)
{
	struct ready_wait wait = { .started_us = now_us(), .busy_us = now_us() };
	struct ending last = { 0 };
	bool ready = false;
	int number = 0;

	for (;;) {
		int64_t pause_us = ready ? FOREVER : readiness_check(&settings, &wait);

		if (!pause_us) {
			copy_offer_forks();
			if (copy_is_due() && !settings.is_container)
				copy_become(&settings);
			readiness_report(&settings);
			ready = true;
			continue;
		}
		/* The agent's conduit also stirs in a new domain. */
		if (number == SIGIO && settings.is_container)
			container_mend_shares();
		agent_check(&settings);
		number = power_await_signal(&settings, pause_us);
		if (power_take_fork()) {
			copy_become_child(&settings);
			readiness_report(&settings);
		}
		if (number == SIGIO)
			lease_check();
		if (number == SIGCHLD && reap(&first, &last))
			break;
	}
	/* A job that has done its work did not fail to start. */
	if (!ready && !last.status && settings.ready == READY_AUTO)
		readiness_report(&settings);
	/* The process that watches over a container has reported, unless it was killed. */
	if (!settings.is_container || !WIFEXITED(last.status))
		application_report(last.pid, last.status);
	settings.container = 0;
	power_shut_down(&settings, RB_POWER_OFF);
}

/* The kernel goes on after a failure to unpack. The last file shows whether there was one. */
static void check_image(void)
{
	char mark[8];

	read_file(OWN_FOLDER "/whole", mark, sizeof(mark));
	if (strcmp(mark, "whole") != 0)
		die("too little memory: the initramfs was only partly unpacked (raise \"memory\")");
}

static void give_back_init(void)
{
	/* A folder cannot replace a link in one step. */
	if (rename(OWN_FOLDER "/displaced", "/init") && errno == ENOTDIR && !unlink("/init"))
		rename(OWN_FOLDER "/displaced", "/init");
}

/* Other processes run this program too: as ping, and as the DHCP client's script. */
static int serve_process(int argc, char **argv)
{
	const char *name = argc ? basename(argv[0]) : "";

	if (!strcmp(name, "ping") || !strcmp(name, "ping6"))
		capabilities_run_ping(name, argv);
	return argc == 2 ? network_dhcp_event(argv[1]) : EXIT_FAILURE;
}

static __attribute__((noreturn)) void run_container(void)
{
	container_prepare();
	copy_offer_forks();
	copy_become(&settings);
	settings.container = container_start(&settings);
	supervise(settings.container);
}

int main(int argc, char **argv)
{
	if (getpid() != 1)
		return serve_process(argc, argv);

	power_take_signals();
	check_image();
	give_back_init();
	capabilities_restore();
	mount_file_systems();
	idle_quieten();
	load_modules();
	settings_load(&settings);
	identity_take(&settings);
	network_start(&settings);
	agent_offer();
	if (settings.is_container)
		run_container();
	supervise(settings.argv[0] ? application_start(&settings) : 0);
}
