// SPDX-License-Identifier: BSD-2-Clause
#include "metrics_file.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define START "# HELP chaos_"

bool metrics_file_is_taken(const char *path)
{
	char start[sizeof(START) - 1];
	struct stat status;
	ssize_t length;
	int fd;

	if (stat(path, &status) || !S_ISREG(status.st_mode))
		return false;
	fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	if (fd < 0)
		return true;
	length = read(fd, start, sizeof(start));
	close(fd);
	return length < 0 || memcmp(start, START, length) != 0;
}
