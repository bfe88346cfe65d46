// SPDX-License-Identifier: BSD-2-Clause
/*
 * A guest that runs a container image. It is baked with the image mounted and nothing of it run,
 * and each copy learns its command from its user data.
 */
#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/pidfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "agent.h"

#define CALL_TIMEOUT_MS 20000
#define HANG_UP_MS 2000
#define START_POLL_US 1000
#define PAGES_PER_MIB 256
#define THREADS_PER_MIB 8

static struct command command;
static int main_link = -1, mounts[MAX_VOLUMES];
/* In memory that all of init's children share: its first process, 0 before that, or -1. */
static volatile pid_t *first;

static void set_limit(const char *name, unsigned long low, unsigned long middle, unsigned long high)
{
	char path[64], text[64];

	snprintf(path, sizeof(path), "/proc/sys/%s", name);
	snprintf(text, sizeof(text), high ? "%lu %lu %lu" : "%lu", low, middle, high);
	write_file(path, text);
}

/* Linux has sized these for the little memory that the guest is baked with. */
static void fit_limits(unsigned long mib)
{
	unsigned long pages = mib * PAGES_PER_MIB;

	set_limit("kernel/threads-max", mib * THREADS_PER_MIB * 2, 0, 0);
	set_limit("fs/file-max", pages, 0, 0);
	set_limit("fs/epoll/max_user_watches", pages, 0, 0);
	set_limit("net/ipv4/tcp_mem", pages * 3 / 64, pages / 16, pages * 3 / 32);
	set_limit("net/ipv4/udp_mem", pages * 3 / 32, pages / 8, pages * 3 / 16);
	set_limit("net/ipv4/tcp_rmem", 4096, 131072, mib * 8192);
	set_limit("net/ipv4/tcp_wmem", 4096, 16384, mib * 8192);
	/* As under Docker, any user may bind a low port. */
	set_limit("net/ipv4/ip_unprivileged_port_start", 0, 0, 0);
}

void container_prepare(void)
{
	first = mmap(NULL, sizeof(*first), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		     0);
	if (first == MAP_FAILED)
		die("cannot set up the container: %s", strerror(errno));
	*first = 0;
	write_file("/sys/devices/system/xen_memory/xen_memory0/scrub_pages", "1");
	root_mount(&command);
	fit_limits(command.memory_mib);
	command.user = command.user ?: "";
	command.workdir = command.workdir && *command.workdir ? command.workdir : "/";
	main_link = agent_await_call(NOXS_AGENT_MAIN);
}

static void enter_first(const struct command *own)
{
	if (own->old_layer && !root_show_old(own->old_layer))
		process_give_up(CANNOT_START, "cannot mount its layer: %m");
	root_enter();
	for (size_t i = 0; i < own->volume_count; i++)
		if (!volume_place(&own->volumes[i], mounts[i]))
			process_give_up(CANNOT_START, "cannot mount a volume at \"%.200s\": %m",
					own->volumes[i].path);
	if (access(own->workdir, F_OK)) {
		make_parents(own->workdir);
		mkdir(own->workdir, 0755);
	}
}

/* The volumes are unmounted, and so written out, when the container's last process ends. */
static bool start_first(struct session *session, const struct settings *settings)
{
	const struct place place = { settings, enter_first, CLONE_NEWPID | CLONE_NEWNS };
	struct process *process = &session->process;
	size_t opened = 0;

	if (command.layer ? !root_take_layer(command.layer) :
			    command.keeps_layer && !root_heed_flushes()) {
		process->status = CANNOT_START;
		snprintf(process->why, sizeof(process->why), "cannot mount its layer: %m");
		*first = -1;
		return false;
	}
	while (opened < command.volume_count &&
	       (mounts[opened] = volume_open(&command.volumes[opened])) >= 0)
		opened++;
	if (opened < command.volume_count) {
		process->status = CANNOT_START;
		snprintf(process->why, sizeof(process->why),
			 errno == EROFS ?
				 "the volume for \"%.200s\" was in use at a crash (mount it "
				 "writable once, so that Linux can repair it)" :
				 "cannot mount the volume for \"%.200s\": %m",
			 command.volumes[opened].path);
	} else {
		process_start(process, &session->command, &place);
	}
	while (opened--)
		close(mounts[opened]);
	*first = process->status ? -1 : process->pid;
	return !process->status;
}

static void hang_up(struct session *session)
{
	close(session->link);
	session->link = -1;
}

static __attribute__((noreturn)) void run_first(const struct settings *settings)
{
	static struct noxs_inbox inbox;
	struct session session = { main_link, &inbox, command, .is_main = true };
	uint32_t status = CANNOT_START;

	agent_forget();
	if (!command.is_awaited) {
		hang_up(&session);
		session.command.is_detached = true;
	} else if (!relay_take_start(&session, CALL_TIMEOUT_MS)) {
		*first = -1;
		say("whoever started the container has gone");
		application_note_exit(status);
		_exit(1);
	}
	if (!start_first(&session, settings)) {
		say("%s", session.process.why);
		application_note_exit(session.process.status);
		relay_send(&session, NOXS_FRAME_FAILED, session.process.status,
			   session.process.why);
		_exit(1);
	}
	relay_send(&session, NOXS_FRAME_STARTED, 0, "");
	if (session.command.is_detached && session.link >= 0)
		hang_up(&session);
	status = relay_run(&session);
	if (status & NOXS_EXIT_OOM)
		say(OUT_OF_MEMORY);
	if (command.keeps_layer || command.layer)
		root_flush(true);
	application_note_exit(status);
	relay_send(&session, NOXS_FRAME_EXIT, status, "");
	/* The host ends the guest, once it has noted what it needs. */
	if (session.link >= 0)
		poll(&(struct pollfd){ session.link, 0, 0 }, 1, HANG_UP_MS);
	_exit(!!status);
}

pid_t container_start(const struct settings *settings)
{
	pid_t pid;

	command_take_file(&command, COPY_FOLDER "/userdata");
	pid = fork();
	if (pid < 0)
		die("cannot start the container: %s", strerror(errno));
	if (!pid)
		run_first(settings);
	close(main_link);
	return pid;
}

bool container_has_started(void)
{
	return *first > 0;
}

/* Through a descriptor that is closed again, as the namespace must go with its processes. */
static bool join(int namespace)
{
	int fd = *first > 0 ? pidfd_open(*first, 0) : -1;
	bool has_joined = fd >= 0 && !setns(fd, namespace);

	if (fd >= 0)
		close(fd);
	return has_joined;
}

/* The first process's id means nothing inside its namespace. */
static int first_pidfd = -1;

bool container_enter_mounts(void)
{
	return join(CLONE_NEWNS);
}

static void enter_beside(const struct command *own)
{
	(void)own;
	if (setns(first_pidfd, CLONE_NEWNS))
		process_give_up(CANNOT_START, "the container has ended");
}

bool container_admit(struct session *session, struct place *place)
{
	while (!*first)
		usleep(START_POLL_US);
	session->command = (struct command){ .env = command.env,
					     .user = command.user,
					     .workdir = command.workdir };
	place->enter = enter_beside;
	first_pidfd = *first > 0 ? pidfd_open(*first, 0) : -1;
	if (first_pidfd >= 0 && !setns(first_pidfd, CLONE_NEWPID))
		return true;
	relay_send(session, NOXS_FRAME_FAILED, CANNOT_START, "the container has ended");
	return false;
}

void container_flush(const struct command *request)
{
	int outside = open("/proc/self/ns/mnt", O_RDONLY | O_CLOEXEC);

	if (!setns(first_pidfd, CLONE_NEWNS))
		for (size_t i = 0; i < command.volume_count; i++)
			volume_flush(&command.volumes[i], request->is_last_flush);
	if (request->keeps_layer && !setns(outside, CLONE_NEWNS))
		root_flush(request->is_last_flush);
}

void container_mend_shares(void)
{
	bool has_shares = false;
	pid_t pid;

	for (size_t i = 0; i < command.volume_count; i++)
		has_shares |= command.volumes[i].kind == VOLUME_SHARE;
	pid = has_shares && *first > 0 ? fork() : -1;
	if (pid > 0)
		waitpid(pid, NULL, 0);
	if (pid)
		return;
	volumes_mend(&command);
	_exit(0);
}
