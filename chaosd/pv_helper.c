// SPDX-License-Identifier: BSD-2-Clause
/*
 * libxenguest trusts a PV guest's stream: a crafted one makes it abort, or allocate gigabytes.
 * So chaosd runs it in a copy of itself with little memory, which gets the stream as its
 * standard input and the job on a socket.
 */
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "chaosd.h"

#define JOB_FD STDOUT_FILENO
/* Its buffers, and 12 bytes or so for each of the guest's pages. */
#define FIXED_MIB 64
#define GUEST_MIB_PER_MIB 128

int pv_helper_main(void)
{
	struct chaos_host host = { 0 };
	struct rlimit limit = { 0 };
	struct pv_job job;

	if (recv(JOB_FD, &job, sizeof(job), 0) != sizeof(job) || setrlimit(RLIMIT_CORE, &limit))
		return EXIT_FAILURE;
	limit.rlim_cur = limit.rlim_max = (FIXED_MIB + job.maxmem_mib / GUEST_MIB_PER_MIB) * MIB;
	if (machine_open(&host, NULL) || setrlimit(RLIMIT_DATA, &limit))
		return EXIT_FAILURE;
	pv_restore_here(&host, STDIN_FILENO, &job);
	machine_close(&host);
	return send(JOB_FD, &job, sizeof(job), 0) == sizeof(job) ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Returns an errno. */
static int spawn(pid_t *helper, int stream, int job_socket)
{
	char *const arguments[] = { "chaosd-pv", PV_HELPER_ARGUMENT, NULL };
	posix_spawn_file_actions_t actions;
	int failure = posix_spawn_file_actions_init(&actions);

	if (failure)
		return failure;
	if (posix_spawn_file_actions_adddup2(&actions, stream, STDIN_FILENO) ||
	    posix_spawn_file_actions_adddup2(&actions, job_socket, JOB_FD) ||
	    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1))
		failure = ENOMEM;
	else
		failure = posix_spawn(helper, "/proc/self/exe", &actions, NULL, arguments, environ);
	posix_spawn_file_actions_destroy(&actions);
	return failure;
}

void pv_helper_run(int fd, struct pv_job *job)
{
	struct pv_job done;
	int ends[2] = { -1, -1 };
	pid_t helper = 0;

	job->result = -1;
	if (!socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) &&
	    send(ends[0], job, sizeof(*job), 0) == sizeof(*job))
		errno = spawn(&helper, fd, ends[1]);
	close_fd(&ends[1]);
	if (!helper) {
		snprintf(job->complaint, sizeof(job->complaint), "cannot start a helper: %m");
	} else {
		if (recv(ends[0], &done, sizeof(done), 0) == sizeof(done))
			*job = done;
		else
			snprintf(job->complaint, sizeof(job->complaint),
				 "its stream crashed libxenguest");
		job->complaint[sizeof(job->complaint) - 1] = '\0';
		waitpid(helper, NULL, 0);
	}
	close_fd(&ends[0]);
}
