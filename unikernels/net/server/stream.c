// SPDX-License-Identifier: BSD-2-Clause
#include "net/server/stream.h"

#include "core/clock.h"
#include "core/cmdline.h"
#include "core/heap.h"
#include "core/power.h"
#include "net/net.h"

#define MAX_IDLE_SECONDS 86400
#define TIME_PER_BYTE (SECOND / 1024)
#define MAX_QUEUED_SEGMENTS 32
#define BUFFERS_PER_SEGMENT 2
/* RFC 6928. lwIP's own is 3. */
#define INITIAL_SEGMENTS 10
/* Each segment in it costs about 200 bytes, so only TCP_SND_BUF is used once memory is less. */
#define SEND_BUFFER (4 * TCP_SND_BUF)
#define AMPLE_MEMORY (2 * 1024 * 1024UL)

struct stream {
	struct tcp_pcb *pcb;
	const struct stream_service *service;
	uint64_t deadline;
	struct pbuf *input;
	/* What lwIP has not yet taken of the reply. The head lies in head_copy. */
	struct span head, body;
	char *head_copy;
	bool peer_finished, finished, shut_down, broken;
	max_align_t state[];
};

static uint64_t patience = 15 * SECOND;

static void release(struct stream *stream)
{
	if (stream->input)
		pbuf_free(stream->input);
	free(stream->head_copy);
	free(stream);
}

static void on_error(void *stream, err_t error)
{
	(void)error;
	release(stream);
}

static err_t let_go(struct stream *stream, bool cleanly)
{
	struct tcp_pcb *pcb = stream->pcb;

	tcp_recv(pcb, NULL);
	tcp_sent(pcb, NULL);
	tcp_err(pcb, NULL);
	tcp_poll(pcb, NULL, 0);
	release(stream);
	if (cleanly && tcp_close(pcb) == ERR_OK)
		return ERR_OK;
	tcp_abort(pcb);
	return ERR_ABRT;
}

/* A write that fails costs lwIP as much as one that does not, so ask only for what fits. */
static int room_to_write(const struct tcp_pcb *pcb)
{
	int segments = (TCP_SND_QUEUELEN - tcp_sndqueuelen(pcb)) / BUFFERS_PER_SEGMENT - 1;
	int room = (int)pcb->snd_buf;

	if (heap_free_bytes() < AMPLE_MEMORY)
		room -= SEND_BUFFER - TCP_SND_BUF;
	if (heap_free_bytes() < LIMIT_SCARCE_MEMORY)
		segments = tcp_sndqueuelen(pcb) < BUFFERS_PER_SEGMENT;
	if (segments <= 0 || room <= 0)
		return 0;
	room = LWIP_MIN(room, TCP_SND_BUF); /* for one write */
	return LWIP_MIN(room, segments * (int)LWIP_MIN(pcb->mss, pcb->snd_wnd_max / 2));
}

/* True once nothing is left. */
static bool write_some(struct tcp_pcb *pcb, struct span *bytes, uint8_t flags)
{
	while (bytes->length) {
		int room = room_to_write(pcb), size = LWIP_MIN(bytes->length, room);

		if (!size || tcp_write(pcb, bytes->text, size, flags) != ERR_OK)
			return false;
		bytes->text += size;
		bytes->length -= size;
	}
	return true;
}

static bool write_reply(struct stream *stream)
{
	uint8_t more = stream->body.length ? TCP_WRITE_FLAG_MORE : 0;

	return write_some(stream->pcb, &stream->head, TCP_WRITE_FLAG_COPY | more) &&
	       write_some(stream->pcb, &stream->body, 0);
}

void stream_reply(struct stream *stream, struct span head, struct span body)
{
	free(stream->head_copy);
	stream->head_copy = NULL;
	stream->head = head;
	stream->body = body;
	stream->deadline = clock_latest() + patience;
	write_reply(stream);
	if (!stream->head.length)
		return;
	stream->head_copy = malloc(stream->head.length);
	if (stream->head_copy)
		stream->head.text =
			memcpy(stream->head_copy, stream->head.text, stream->head.length);
	else
		stream->broken = true;
}

void stream_finish(struct stream *stream)
{
	stream->finished = true;
}

static void drop_input(struct stream *stream, uint16_t size)
{
	do {
		uint16_t part = LWIP_MIN(size, stream->input->len);

		if (part < stream->input->len) {
			pbuf_remove_header(stream->input, part);
		} else {
			struct pbuf *used = stream->input;

			stream->input = used->next;
			used->next = NULL;
			pbuf_free(used);
		}
		tcp_recved(stream->pcb, part);
		size -= part;
	} while (size);
}

static bool is_replying(const struct stream *stream)
{
	return stream->head.length || stream->body.length;
}

static err_t advance(struct stream *stream)
{
	struct tcp_pcb *pcb = stream->pcb;
	bool delivered;

	write_reply(stream);
	while (stream->input && !is_replying(stream) && !stream->finished) {
		const struct pbuf *first = stream->input;

		drop_input(stream, first->len ? stream->service->take(stream, stream->state,
								      first->payload, first->len) :
						0);
	}
	if (stream->broken)
		return let_go(stream, false);
	/* Input that was left unread would draw a reset, which can destroy the reply. */
	if (stream->finished && stream->input)
		drop_input(stream, stream->input->tot_len);

	delivered = !is_replying(stream) && pcb->snd_buf == SEND_BUFFER;
	if (stream->peer_finished && (delivered || pcb->state == TIME_WAIT))
		return let_go(stream, true);
	if (stream->finished && !is_replying(stream) && !stream->shut_down) {
		stream->shut_down = true;
		if (tcp_shutdown(pcb, false, true) != ERR_OK)
			return let_go(stream, false);
	}
	/* When all connections are in use, a new client displaces one that is owed nothing. */
	tcp_setprio(pcb, delivered ? TCP_PRIO_MIN : TCP_PRIO_NORMAL);
	return ERR_OK;
}

static err_t on_received(void *context, struct tcp_pcb *pcb, struct pbuf *data, err_t error)
{
	struct stream *stream = context;

	(void)pcb;
	(void)error;
	if (!data)
		stream->peer_finished = true;
	else if (!stream->input)
		stream->input = data;
	else if (pbuf_clen(stream->input) < MAX_QUEUED_SEGMENTS)
		pbuf_cat(stream->input, data);
	else
		return ERR_MEM;
	return advance(stream);
}

static err_t on_sent(void *context, struct tcp_pcb *pcb, uint16_t size)
{
	struct stream *stream = context;
	uint64_t latest = clock_latest() + patience;
	uint32_t counted = 2 * pcb->mss;

	/* A peer may acknowledge a large frame at once. lwIP's slow start counts two segments. */
	if (pcb->cwnd < pcb->ssthresh && size > counted && !(pcb->flags & TF_RTO))
		pcb->cwnd = LWIP_MIN(pcb->cwnd + size - counted, pcb->ssthresh);
	stream->deadline = LWIP_MIN(stream->deadline + size * TIME_PER_BYTE, latest);
	return advance(stream);
}

static err_t on_tick(void *context, struct tcp_pcb *pcb)
{
	struct stream *stream = context;
	uint64_t now = clock_now();

	if (now >= stream->deadline) {
		if (stream->finished || pcb->prio != TCP_PRIO_MIN)
			return let_go(stream, false);
		stream->finished = true;
		stream->deadline = now + patience;
	}
	return advance(stream);
}

static err_t on_accept(void *context, struct tcp_pcb *pcb, err_t error)
{
	const struct stream_service *service = context;
	struct stream *stream;

	if (error != ERR_OK)
		return error;
	stream = limits_allocate(sizeof(*stream) + service->state_size);
	if (!stream)
		return ERR_MEM;
	*stream = (struct stream){ .pcb = pcb, .service = service };
	stream->deadline = clock_now() + patience;
	memset(stream->state, 0, service->state_size);

	pcb->cwnd = INITIAL_SEGMENTS * pcb->mss;
	pcb->snd_buf = pcb->ssthresh = SEND_BUFFER;
	tcp_nagle_disable(pcb);
	tcp_setprio(pcb, TCP_PRIO_MIN);
	tcp_arg(pcb, stream);
	tcp_recv(pcb, on_received);
	tcp_sent(pcb, on_sent);
	tcp_err(pcb, on_error);
	tcp_poll(pcb, on_tick, 1);
	return ERR_OK;
}

void stream_listen(const struct stream_service *service)
{
	uint32_t seconds;
	struct span text;

	if (cmdline_find("idle=", &text)) {
		if (!span_to_number(text, MAX_IDLE_SECONDS, &seconds) || !seconds)
			panic("bad time \"idle=%.*s\": give from 1 to %u seconds", text.length,
			      text.text, MAX_IDLE_SECONDS);
		patience = seconds * SECOND;
	}
	tcp_arg(net_listen(service->port, on_accept), (void *)service);
}
