// SPDX-License-Identifier: BSD-2-Clause
/* Between a TLS session and the plain socket that a migration reads and writes. */
#include <openssl/err.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "thread.h"
#include "tls.h"

#define CHUNK_SIZE (64 * 1024)
/* For the last words to get through, once this end has no more to say. */
#define LINGER_MS 5000

struct flow {
	size_t start, end;
	bool ended; /* nothing more will come in */
	char bytes[CHUNK_SIZE];
};

struct pump {
	SSL *tls;
	int plain;
	short tls_events, plain_events;
	bool tls_is_deaf; /* it takes nothing more */
	struct flow out, in;
};

/* These four return whether they got anywhere. If not, they note what to wait for. */

static bool read_plain(struct pump *pump)
{
	struct flow *flow = &pump->out;
	ssize_t size;

	if (flow->ended || flow->start < flow->end)
		return false;
	size = recv(pump->plain, flow->bytes, sizeof(flow->bytes), MSG_DONTWAIT);
	if (size < 0 && errno == EAGAIN) {
		pump->plain_events |= POLLIN;
		return false;
	}
	flow->start = 0;
	flow->end = size > 0 ? size : 0;
	flow->ended = size <= 0;
	return true;
}

static bool write_tls(struct pump *pump)
{
	struct flow *flow = &pump->out;
	int result;

	if (pump->tls_is_deaf || (flow->start == flow->end && !flow->ended))
		return false;
	ERR_clear_error();
	result = flow->ended ?
			 SSL_shutdown(pump->tls) :
			 SSL_write(pump->tls, flow->bytes + flow->start, flow->end - flow->start);
	if (result < 0 && tls_awaits(pump->tls, result)) {
		pump->tls_events |= tls_awaits(pump->tls, result);
		return false;
	}
	if (flow->ended || result <= 0)
		pump->tls_is_deaf = true;
	else
		flow->start += result;
	return true;
}

static bool read_tls(struct pump *pump)
{
	struct flow *flow = &pump->in;
	int size;

	if (flow->ended || flow->start < flow->end)
		return false;
	ERR_clear_error();
	size = SSL_read(pump->tls, flow->bytes, sizeof(flow->bytes));
	if (size <= 0 && tls_awaits(pump->tls, size)) {
		pump->tls_events |= tls_awaits(pump->tls, size);
		return false;
	}
	flow->start = 0;
	flow->end = size > 0 ? size : 0;
	flow->ended = size <= 0;
	return true;
}

/* What nobody wants is still read, as a reset would cost the peer our last words. */
static bool write_plain(struct pump *pump)
{
	struct flow *flow = &pump->in;
	ssize_t size;

	if (flow->start == flow->end)
		return false;
	size = send(pump->plain, flow->bytes + flow->start, flow->end - flow->start,
		    MSG_DONTWAIT | MSG_NOSIGNAL);
	if (size < 0 && errno == EAGAIN) {
		pump->plain_events |= POLLOUT;
		return false;
	}
	flow->start = size < 0 ? flow->end : flow->start + size;
	return true;
}

static bool move(struct pump *pump)
{
	static bool (*const steps[])(struct pump *) = { read_plain, write_tls, read_tls,
							write_plain };
	bool moved = false;

	pump->tls_events = pump->plain_events = 0;
	for (size_t i = 0; i < COUNT_OF(steps); i++)
		moved |= steps[i](pump);
	return moved;
}

void tls_pump(SSL *tls, int plain, int stop)
{
	struct pump pump = { .tls = tls, .plain = plain };
	int64_t deadline_ms = NEVER;

	while (!pump.in.ended && monotonic_ms() < deadline_ms) {
		bool moved = move(&pump), lingers = deadline_ms != NEVER;
		/* A socket that has hung up is always ready, so none is polled without need. */
		struct pollfd sources[] = {
			{ pump.tls_events ? SSL_get_fd(tls) : -1, pump.tls_events, 0 },
			{ pump.plain_events || !lingers ? plain : -1, pump.plain_events, 0 },
			{ lingers ? -1 : stop, POLLIN, 0 },
		};
		int64_t wait_ms = lingers ? deadline_ms - monotonic_ms() : -1;

		poll(sources, COUNT_OF(sources), moved || (lingers && wait_ms < 0) ? 0 : wait_ms);
		if (!lingers &&
		    (pump.tls_is_deaf || (sources[1].revents & POLLHUP) || sources[2].revents))
			deadline_ms = monotonic_ms() + LINGER_MS;
	}
	SSL_free(tls);
	close(plain);
}
