// SPDX-License-Identifier: BSD-2-Clause
/* chaos-compute: run each Python program that comes by HTTP in a VM of its own. */
#include <signal.h>
#include <sys/resource.h>
#include <systemd/sd-daemon.h>

#include "compute.h"
#include "process.h"

#define FILES_PER_VM 8
#define SPARE_FILES 64

/* So that clients can never take the descriptors that destroying a VM needs. */
static int reserve_files(const struct options *options)
{
	rlim_t needed = options->connections + options->vms * FILES_PER_VM + SPARE_FILES;
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) || limit.rlim_cur >= needed)
		return 0;
	limit.rlim_cur = needed;
	if (setrlimit(RLIMIT_NOFILE, &limit))
		return report("--connections and --vms need %lu open files, and the limit is %lu",
			      needed, limit.rlim_max);
	return 0;
}

static int serve(const struct instance *instance, int listener, const sigset_t *stop)
{
	static struct runner runner;
	struct http http;
	int result, caught;

	if (runner_start(&runner, instance))
		return -1;
	result = http_start(&http, listener, instance->options, &runner);
	if (!result) {
		sd_notify(0, "READY=1");
		sigwait(stop, &caught);
		sd_notify(0, "STOPPING=1");
	}
	runner_stop(&runner);
	if (!result)
		http_stop(&http);
	return result;
}

int main(int argc, char **argv)
{
	struct instance instance;
	struct options options;
	int result = options_parse(&options, argc, argv), listener;
	sigset_t stop;

	if (result)
		return result < 0 ? EXIT_USAGE : EXIT_SUCCESS;
	stop = signals_hold();

	listener = reserve_files(&options) ? -1 : http_listen(&options);
	if (listener < 0)
		return EXIT_FAILURE;
	result = instance_open(&instance, &options) || serve(&instance, listener, &stop);
	return instance_close(&instance) || result ? EXIT_FAILURE : EXIT_SUCCESS;
}
