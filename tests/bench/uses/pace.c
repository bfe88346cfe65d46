// SPDX-License-Identifier: BSD-2-Clause
#include "pace.h"

#include <err.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#define BUFFER_BYTES (64 << 20)

static bool is_readable_within(int fd, double us)
{
	const struct timespec limit = { (long)us / 1000000, (long)(us * 1000) % 1000000000 };

	return us > 0 && ppoll(&(struct pollfd){ fd, POLLIN, 0 }, 1, &limit, NULL) > 0;
}

/* Returns when the last answer came, which until now was at `last`. */
static double drain(const struct pace *pace, double last)
{
	bool has_any = false;

	while (pace->receive())
		has_any = true;
	return has_any ? now_us() : last;
}

double pace_run(const struct pace *pace)
{
	const double start = now_us();
	double last = start;

	prctl(PR_SET_TIMERSLACK, 1);
	for (long number = 0; number < pace->count; number++) {
		const double due = start + pace->interval_us * (double)number;

		do
			last = drain(pace, last);
		while (is_readable_within(pace->fd, due - now_us()));
		pace->send(number, due);
	}
	while (is_readable_within(pace->fd, pace->patience_us))
		last = drain(pace, last);
	return last - start;
}

void pace_enlarge_buffers(int fd)
{
	const int bytes = BUFFER_BYTES;

	if (setsockopt(fd, SOL_SOCKET, SO_RCVBUFFORCE, &bytes, sizeof(bytes)) ||
	    setsockopt(fd, SOL_SOCKET, SO_SNDBUFFORCE, &bytes, sizeof(bytes)))
		err(EXIT_FAILURE, "cannot set up a socket");
}

uint16_t internet_checksum(const void *bytes, size_t size)
{
	const uint8_t *at = bytes;
	uint32_t sum = 0;

	for (size_t i = 0; i < size; i += 2)
		sum += at[i] << 8 | at[i + 1];
	sum = (sum & 0xffff) + (sum >> 16);
	return htons(~(sum + (sum >> 16)));
}
