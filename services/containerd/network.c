// SPDX-License-Identifier: BSD-2-Clause
/*
 * A task's process id is the shim's, and clients hand /proc/PID/ns/net to CNI plugins. So the
 * shim's first thread has a namespace of its own, or those would change the network of Dom0.
 */
#include <sched.h>

#include "shim.h"

static int lines_at_first;

static int count_lines(void)
{
	cleanup_stdio FILE *file = fopen_path("/proc/self/net/dev");
	int count = 0;

	for (int next; file && (next = getc(file)) != EOF;)
		count += next == '\n';
	return count;
}

int network_isolate(void)
{
	cleanup_close int host = open("/proc/self/ns/net", O_RDONLY | O_CLOEXEC);

	if (host < 0 || unshare(CLONE_NEWNET))
		return -1;
	lines_at_first = count_lines();
	return take_fd(&host);
}

int network_check(struct chaos_error *error)
{
	if (count_lines() <= lines_at_first)
		return 0;
	return error_invalid(error,
			     "chaos cannot give a guest the interface that was put in its task's "
			     "network namespace, as by CNI (use the annotation chaos.network)");
}
