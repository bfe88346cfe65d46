// SPDX-License-Identifier: BSD-2-Clause
#include "frame.h"
#include "front.h"
#include "sandbox.h"

static int open_socket(const struct options *options, int type)
{
	int family = options->address.any.sa_family, on = 1, result;
	cleanup_close int fd = socket(family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);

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
		return take_fd(&fd);
	return report("cannot listen on %s: %m", options->listen);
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

static int on_tap(UNUSED sd_event_source *source, int fd, uint32_t events, void *context)
{
	struct front *front = context;
	const struct tap *tap = front->catalog->taps;

	while (tap->fd != fd)
		tap++;
	if (events & EPOLLERR)
		return report("its port on bridge \"%s\" was removed", tap->bridge);
	for (int left = TURN; left && read_tap(front, tap);)
		left--;
	return 0;
}

static int on_verdict(UNUSED sd_event_source *source, int fd, UNUSED uint32_t events, void *context)
{
	struct front *front = context;
	struct verdict verdict;
	ssize_t size;

	while ((size = recv(fd, &verdict, sizeof(verdict), MSG_DONTWAIT)) > 0)
		queries_settle(front, &verdict);
	/* Otherwise the keeper has gone. */
	return size < 0 && errno == EAGAIN ? 0 : sd_event_exit(front->loop, 0);
}

static int expire(sd_event_source *timer, UNUSED uint64_t time, void *front)
{
	bool has_queries = queries_expire(front);

	if (tcp_expire() || has_queries)
		timer_start(timer, EXPIRY_MS);
	return 0;
}

static int open_loop(struct front *front, struct chaos_error *error)
{
	sd_event *loop = front->loop = event_loop_open(error);

	if (!loop || !event_loop_watch(loop, front->keeper, on_verdict, front, error) ||
	    !event_loop_watch(loop, front->udp, udp_receive, front, error) ||
	    !event_loop_watch(loop, front->tcp, tcp_accept, front, error))
		return -1;
	for (size_t i = 0; i < front->catalog->tap_count; i++)
		if (!event_loop_watch(loop, front->catalog->taps[i].fd, on_tap, front, error))
			return -1;
	front->expiry = event_loop_add_timer(loop, expire, front, error);
	return front->expiry ? 0 : -1;
}

int front_run(struct front *front, const struct options *options)
{
	struct chaos_error error;

	front->zone = zone_new(options, front->catalog);
	if (!front->zone)
		return report("out of memory");
	if (open_loop(front, &error))
		return report("%s", error.message);
	if (sandbox_become(options->user) || sandbox_filter(NULL, 0) ||
	    write(front->keeper, "", 1) != 1)
		return -1;
	return sd_event_loop(front->loop);
}
