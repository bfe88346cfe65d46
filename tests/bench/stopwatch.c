// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: stopwatch COUNT COMMAND [ARG...]
 *
 * Run a command COUNT times without its output, and print the microseconds of each run.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "timing.h"

int main(int argc, char **argv)
{
	int results = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);

	if (argc < 3)
		errx(2, "usage: stopwatch COUNT COMMAND [ARG...]");
	if (!freopen("/dev/null", "w", stdout))
		err(EXIT_FAILURE, "cannot open /dev/null");
	for (long left = strtol(argv[1], NULL, 10); left > 0; left--) {
		double start = now_us();

		command_finish(command_start(argv + 2));
		dprintf(results, "%.0f\n", now_us() - start);
	}
	return EXIT_SUCCESS;
}
