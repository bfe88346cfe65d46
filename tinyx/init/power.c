// SPDX-License-Identifier: BSD-2-Clause
/* Waiting for signals, and obeying those that ask for a shutdown or a reboot. */
#include <signal.h>
#include <sys/reboot.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "init.h"

#define KILL_SECONDS 2

/* BusyBox's halt, poweroff and reboot send the first three, and ctrl-alt-del the fourth. */
static const int handled[] = { SIGUSR1, SIGUSR2, SIGTERM, SIGINT, SIGCHLD, SIGIO, FORK_SIGNAL };

static sigset_t signals;
static bool has_forked;

void power_take_signals(void)
{
	sigemptyset(&signals);
	for (size_t i = 0; i < ARRAY_SIZE(handled); i++)
		sigaddset(&signals, handled[i]);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	reboot(RB_DISABLE_CAD);
}

static int next_signal(int64_t timeout_us)
{
	struct timespec timeout = { timeout_us / US_PER_SECOND, timeout_us % US_PER_SECOND * 1000 };
	siginfo_t info;
	int number = sigtimedwait(&signals, &info, timeout_us == FOREVER ? NULL : &timeout);

	has_forked |= number == FORK_SIGNAL && info.si_code == SI_KERNEL;
	return number;
}

bool power_take_fork(void)
{
	bool is_child = has_forked;

	has_forked = false;
	return is_child;
}

/* A container's watcher outlasts its processes, to write out the layer and to note the status. */
static bool await_application_end(pid_t watcher, int seconds)
{
	int64_t deadline = now_us() + seconds * US_PER_SECOND, left;

	for (;;) {
		while (waitpid(-1, NULL, WNOHANG) > 0)
			;
		if ((!watcher || kill(watcher, 0)) && !application_signal(0))
			return true;
		left = deadline - now_us();
		if (left <= 0)
			return false;
		next_signal(left);
		/* A guest that is shutting down was forked. */
		if (power_take_fork())
			copy_release();
	}
}

/* The process that watches over it stops it, and in time kills it. */
static __attribute__((noreturn)) void shut_container_down(const struct settings *settings, int how)
{
	if (settings->container)
		kill(settings->container, SIGTERM);
	write_file(FORK_FOLDER "/frozen", "0");
	application_signal_dhcp(SIGKILL);
	if (!await_application_end(settings->container, STOP_SECONDS + KILL_SECONDS))
		stop_machine(how);
	if (how == RB_AUTOBOOT)
		sync();
	tcdrain(STDERR_FILENO);
	reboot(how);
	stop_machine(how);
}

void power_shut_down(const struct settings *settings, int how)
{
	if (settings->is_container)
		shut_container_down(settings, how);
	application_signal(settings->stop_signal);
	copy_release();
	if (!await_application_end(0, STOP_SECONDS))
		say("the application did not stop in %d s, and is killed", STOP_SECONDS);
	kill(-1, SIGKILL);
	await_application_end(0, KILL_SECONDS);
	say(how == RB_AUTOBOOT ? "rebooting" : "powering off");
	stop_machine(how);
}

int power_await_signal(const struct settings *settings, int64_t timeout_us)
{
	int number = next_signal(timeout_us);

	if (number == SIGTERM || number == SIGINT)
		power_shut_down(settings, RB_AUTOBOOT);
	if (number == SIGUSR1 || number == SIGUSR2)
		power_shut_down(settings, RB_POWER_OFF);
	return number;
}
