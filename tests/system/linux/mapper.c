// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: mapper FILE TEXT
 *
 * In a guest, do as a database does: lock a file, and write to it through a shared mapping. It then
 * prints "held", and keeps the lock until it is killed.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	size_t size = argc == 3 ? strlen(argv[2]) : 0;
	int fd = size ? open(argv[1], O_RDWR | O_CREAT, 0644) : -1;
	void *bytes;

	if (fd < 0 || fcntl(fd, F_SETLK, &(struct flock){ .l_type = F_WRLCK }))
		err(1, "cannot lock");
	bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (bytes == MAP_FAILED || ftruncate(fd, (off_t)size) ||
	    msync(memcpy(bytes, argv[2], size), size, MS_SYNC))
		err(1, "cannot write");
	puts("held");
	fflush(stdout);
	return pause();
}
