// SPDX-License-Identifier: BSD-2-Clause
/*
 * Runs a target on the files that are named, without libFuzzer. One whose name starts with
 * "good-" must be accepted, or a change of format could leave them all refused at the first byte.
 * It is then run again with each of its steps failing.
 */
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

#include "fuzz.h"

static void replay(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct stat status;
	bool accepted;
	uint8_t *data;

	check(fd >= 0 && !fstat(fd, &status));
	data = malloc(status.st_size);
	check(data && read_fully(fd, data, status.st_size, 0) == status.st_size);
	close_fd(&fd);
	accepted = fuzz_run((struct bytes){ data, status.st_size });
	if (starts_with(basename(path), "good-")) {
		check(accepted);
		fuzz_run_faults((struct bytes){ data, status.st_size });
	}
	free(data);
}

int main(int argc, char **argv)
{
	setlinebuf(stdout);
	for (int i = 1; i < argc; i++) {
		printf("%s\n", argv[i]);
		replay(argv[i]);
	}
	printf("%s: replayed %d inputs\n", basename(argv[0]), argc - 1);
	return 0;
}
