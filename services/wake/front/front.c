// SPDX-License-Identifier: BSD-2-Clause
#include "front.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "frame.h"

#define EXPIRY_MS 500

enum {
	POLL_KEEPER,
	POLL_UDP,
	POLL_TCP,
	POLL_CLIENTS,
	POLL_TAPS = POLL_CLIENTS + CLIENTS_MAX,
};

static int open_socket(const struct options *options, int type)
{
	int family = options->address.any.sa_family, on = 1, result;
	int fd = socket(family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);

	if (fd < 0)
		return report("cannot make a socket for %s: %m", options->listen);
	if (type == SOCK_STREAM)
		result = setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
	else if (family == AF_INET)
		result = setsockopt(fd, IPPROTO_IP, IP_PKTINFO, &on, sizeof(on));
	else
		result = setsockopt(fd, IPPROTO_IPV6, IPV6_RECVPKTINFO, &on, sizeof(on));
	if (!result && !bind(fd, &options->address.any, sizeof(options->address)) &&
	    (type != SOCK_STREAM || !listen(fd, SOMAXCONN)))
		return fd;
	report("cannot listen on %s: %m", options->listen);
	close(fd);
	return -1;
}

int front_listen(struct front *front, const struct options *options)
{
	front->udp = open_socket(options, SOCK_DGRAM);
	front->tcp = front->udp < 0 ? -1 : open_socket(options, SOCK_STREAM);
	return front->tcp < 0 ? -1 : 0;
}

static bool read_tap(struct front *front, const struct tap *tap)
{
	static struct {
		struct note note;
		uint8_t frame[FRAME_MAX];
	} message;
	ssize_t size = read(tap->fd, message.frame, sizeof(message.frame));
	struct board *board = front->board;
	uint8_t reply[ARP_FRAME_SIZE];

	if (size < 0)
		return false;
	switch (frame_read(front->catalog, tap, message.frame, size, &message.note)) {
	case FRAME_FOR_NOBODY:
		break;
	case FRAME_MALFORMED:
		board->counters[COUNT_BAD_FRAMES]++;
		break;
	case FRAME_WHO_HAS:
		/* A guest that is up has had the broadcast too. */
		if (board->is_up[message.note.service] && (message.frame[0] & 1))
			break;
		frame_answer(&front->catalog->entries[message.note.service], message.frame, reply);
		board->counters[COUNT_DROPPED] += write(tap->fd, reply, sizeof(reply)) < 0;
		break;
	case FRAME_FOR_GUEST:
		board->counters[COUNT_DROPPED] +=
			send(front->keeper, &message, sizeof(message.note) + size, MSG_DONTWAIT) <
			0;
		break;
	}
	return true;
}

/* False once the keeper has gone. */
static bool read_keeper(struct front *front)
{
	struct verdict verdict;
	ssize_t size;

	while ((size = recv(front->keeper, &verdict, sizeof(verdict), MSG_DONTWAIT)) > 0)
		queries_settle(front, &verdict);
	return size < 0 && errno == EAGAIN;
}

static int serve_taps(struct front *front, const struct pollfd *polls)
{
	for (size_t i = 0; i < front->catalog->tap_count; i++) {
		const struct tap *tap = &front->catalog->taps[i];

		if (polls[i].revents & POLLERR)
			return report("its port on bridge \"%s\" was removed", tap->bridge);
		for (int left = TURN; polls[i].revents && left && read_tap(front, tap);)
			left--;
	}
	return 0;
}

int front_serve(struct front *front)
{
	struct pollfd polls[POLL_TAPS + TAPS_MAX] = {
		[POLL_KEEPER] = { front->keeper, POLLIN, 0 },
		[POLL_UDP] = { front->udp, POLLIN, 0 },
		[POLL_TCP] = { front->tcp, POLLIN, 0 },
	};

	for (size_t i = 0; i < front->catalog->tap_count; i++)
		polls[POLL_TAPS + i] = (struct pollfd){ front->catalog->taps[i].fd, POLLIN, 0 };
	for (;;) {
		bool has_deadline = queries_expire(front);

		has_deadline |= tcp_prepare(&polls[POLL_CLIENTS]);
		if (poll(polls, POLL_TAPS + front->catalog->tap_count,
			 has_deadline ? EXPIRY_MS : -1) <= 0)
			continue;
		if (polls[POLL_KEEPER].revents && !read_keeper(front))
			return 0;
		if (serve_taps(front, &polls[POLL_TAPS]))
			return -1;
		if (polls[POLL_UDP].revents)
			udp_receive(front);
		tcp_serve(front, &polls[POLL_CLIENTS]);
		if (polls[POLL_TCP].revents)
			tcp_accept(front);
	}
}
