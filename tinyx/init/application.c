// SPDX-License-Identifier: BSD-2-Clause
/* Starting the application, and finding its processes. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/klog.h>
#include <sys/reboot.h>
#include <sys/wait.h>
#include <unistd.h>

#include "init.h"
#include "noxs_agent.h"

#define SYSLOG_ACTION_READ_ALL 3

static void become_user(const struct settings *settings)
{
	if (!settings->uid && !settings->gid && !settings->group_count)
		return;
	/* Containers log by opening /dev/stdout, and bind low ports, as any user. */
	if (fchown(STDOUT_FILENO, settings->uid, settings->gid))
		say("cannot give the console to user %u: %s", settings->uid, strerror(errno));
	write_file("/proc/sys/net/ipv4/ip_unprivileged_port_start", "0");
	if (setgroups(settings->group_count, settings->groups) || setgid(settings->gid) ||
	    setuid(settings->uid))
		die("cannot become user %u: %s", settings->uid, strerror(errno));
}

static __attribute__((noreturn)) void execute(const struct settings *settings)
{
	child_detach();
	child_set_limits();
	become_user(settings);
	if (chdir(settings->workdir))
		die("cannot enter %s: %s", settings->workdir, strerror(errno));
	/* execvp() searches the PATH of this process. */
	environ = (char **)settings->env;
	execvp(settings->argv[0], settings->argv);
	die("cannot run %s: %s", settings->argv[0], strerror(errno));
}

/* Returns once the program has been loaded, so that one that cannot be is never called ready. */
pid_t application_start(const struct settings *settings)
{
	int loaded[2];
	pid_t child;
	char failed;

	child = pipe2(loaded, O_CLOEXEC) ? -1 : fork();
	if (child < 0)
		die("cannot start the application: %s", strerror(errno));
	if (!child) {
		die_notifies = loaded[1];
		execute(settings);
	}
	close(loaded[1]);
	if (read(loaded[0], &failed, 1) > 0)
		stop_machine(RB_POWER_OFF);
	close(loaded[0]);
	return child;
}

static bool is_dhcp_client(pid_t pid)
{
	char path[32], name[32];

	snprintf(path, sizeof(path), "/proc/%d/cmdline", pid);
	read_file(path, name, sizeof(name));
	return !strcmp(name, DHCP_CLIENT);
}

static bool signal_processes(int number, bool dhcp_client)
{
	DIR *processes = opendir("/proc");
	const struct dirent *entry;
	bool found = false;

	if (!processes)
		return false;
	while ((entry = readdir(processes))) {
		pid_t pid = strtol(entry->d_name, NULL, 10);

		/* Kernel threads are in no session. */
		if (pid <= 1 || getsid(pid) <= 0 || is_dhcp_client(pid) != dhcp_client)
			continue;
		/* The client's script must not outlive it, and set the old address. */
		if (dhcp_client && number == SIGKILL && getpgid(pid) > 1)
			pid = -getpgid(pid);
		found |= !kill(pid, number);
	}
	closedir(processes);
	return found;
}

bool application_signal(int number)
{
	return signal_processes(number, false);
}

void application_signal_dhcp(int number)
{
	signal_processes(number, true);
}

/* The kernel's log names the victim before that can be reaped. */
static bool ran_out_of_memory(pid_t pid)
{
	static char log[16384];
	char line[32];
	int length = klogctl(SYSLOG_ACTION_READ_ALL, log, sizeof(log));

	snprintf(line, sizeof(line), ": Killed process %d (", pid);
	return length > 0 && memmem(log, length, line, strlen(line));
}

void application_note_exit(uint32_t status)
{
	char text[16];

	snprintf(text, sizeof(text), "%u%s", status & 0xff, status & NOXS_EXIT_OOM ? ",oom" : "");
	write_file(NOXS_FOLDER "/exit", text);
}

void application_report(pid_t pid, int status)
{
	bool is_oom = !WIFEXITED(status) && WTERMSIG(status) == SIGKILL && ran_out_of_memory(pid);

	if (WIFEXITED(status))
		say("the application exited with status %d", WEXITSTATUS(status));
	else if (is_oom)
		say(OUT_OF_MEMORY);
	else
		say("the application was ended by signal %d", WTERMSIG(status));
	application_note_exit((WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)) |
			      (is_oom ? NOXS_EXIT_OOM : 0));
}
