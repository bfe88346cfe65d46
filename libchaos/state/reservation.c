// SPDX-License-Identifier: BSD-2-Clause
#include "state/reservation.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cleanup.h"

/* The name, the address and the ports, each on a line. */
#define LINES 3
#define FILE_SIZE (sizeof(struct reservation) + LINES)
#define CONFIRMED S_IXUSR

static struct short_text path_of(const char *link)
{
	return short_text(RESERVED_FOLDER "/%s", link);
}

int reservation_create(const struct reservation *reservation)
{
	cleanup_close int fd = open(RESERVED_FOLDER, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
	char text[FILE_SIZE];
	int length = snprintf(text, sizeof(text), "%s\n%.18s\n%s\n", reservation->name,
			      prefix_text(&reservation->address).text, reservation->ports);

	if (fd < 0 || write_fully(fd, text, length) ||
	    fcntl(fd, F_OFD_SETLK, &(struct flock){ .l_type = F_WRLCK }))
		return -1;
	return take_fd(&fd);
}

int reservation_link(int fd, const char *link)
{
	unlink(path_of(link).text);
	return link_open_file(fd, AT_FDCWD, path_of(link).text);
}

bool reservation_read(struct reservation *reservation, const char *link)
{
	cleanup_close int fd = open(path_of(link).text, O_RDONLY | O_CLOEXEC);
	char text[FILE_SIZE], *rest = text, *lines[LINES];
	ssize_t length = fd < 0 ? -1 : read_fully(fd, text, sizeof(text) - 1, 0);
	struct flock lock = { .l_type = F_RDLCK };

	reservation->name[0] = '\0';
	if (length < 0)
		return false;
	text[length] = '\0';
	for (size_t i = 0; i < LINES; i++)
		lines[i] = strsep(&rest, "\n");
	if (!rest || !prefix_parse(&reservation->address, lines[1]))
		return false;
	snprintf(reservation->name, sizeof(reservation->name), "%s", lines[0]);
	snprintf(reservation->ports, sizeof(reservation->ports), "%s", lines[2]);
	return !fcntl(fd, F_OFD_GETLK, &lock) && lock.l_type != F_UNLCK;
}

bool address_is_reserved(const struct prefix *address)
{
	struct reservation reservation;

	return reservation_read(&reservation, prefix_address(address).text);
}

int reservation_confirm(const char *link)
{
	return chmod(path_of(link).text, 0600 | CONFIRMED);
}

bool reservation_is_confirmed(const char *link)
{
	struct stat status;

	return !stat(path_of(link).text, &status) && (status.st_mode & CONFIRMED);
}
