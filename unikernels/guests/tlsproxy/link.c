// SPDX-License-Identifier: BSD-2-Clause
#include "guests/tlsproxy/link.h"

#include <stdlib.h>

#include "core/clock.h"
#include "core/heap.h"
#include "net/net.h"

/* In lwIP's half seconds. */
#define RETRY_INTERVAL 1
#define LINGER 240
/* With less memory or fewer places in lwIP's queue than this, a write might fail. */
#define WRITE_RESERVE (128 * 1024UL)
#define QUEUE_RESERVE 16
/* lwIP would wait up to 250 ms, and so would a peer that follows Nagle's rule. */
#define ACKNOWLEDGEMENT_DELAY MILLISECOND
/* RFC 6928. lwIP's own is 3. */
#define INITIAL_SEGMENTS 10
#define MAX_WIDE_LINKS 4

static int wide_links;

static size_t window_of(const struct link *link)
{
	return link->wide ? LINK_WIDE_WINDOW : LINK_WINDOW;
}

#define input_of(link) ((link)->wide ?: (link)->narrow)

static err_t give_up(void *context, struct tcp_pcb *pcb)
{
	(void)context;
	tcp_abort(pcb);
	return ERR_ABRT;
}

static struct tcp_pcb *detach(struct link *link)
{
	struct tcp_pcb *pcb = link->pcb;

	link->pcb = NULL;
	tcp_arg(pcb, NULL);
	tcp_recv(pcb, NULL);
	tcp_sent(pcb, NULL);
	tcp_err(pcb, NULL);
	tcp_poll(pcb, give_up, LINGER);
	tcp_setprio(pcb, TCP_PRIO_MIN);
	return pcb;
}

/* From here lwIP may free the connection without a word. */
static void detach_if_ended(struct link *link)
{
	if (link->input_ended && link->output_ended)
		detach(link);
}

static err_t on_input(void *context, struct tcp_pcb *pcb, struct pbuf *data, err_t error)
{
	struct link *link = context;
	size_t end = (link->start + link->length) % window_of(link), first;

	(void)pcb, (void)error;
	link->changed = true;
	if (!data) {
		link->input_ended = true;
		detach_if_ended(link);
		return ERR_OK;
	}
	if (data->tot_len > window_of(link) - link->length)
		return ERR_MEM;
	first = LWIP_MIN(data->tot_len, window_of(link) - end);
	pbuf_copy_partial(data, input_of(link) + end, first, 0);
	pbuf_copy_partial(data, input_of(link), data->tot_len - first, first);
	link->length += data->tot_len;
	link->acknowledge_at = clock_latest() + ACKNOWLEDGEMENT_DELAY;
	pbuf_free(data);
	return ERR_OK;
}

/* Memory that another connection frees brings this one no event. */
static err_t on_tick(void *context, struct tcp_pcb *pcb)
{
	struct link *link = context;

	(void)pcb;
	link->changed = true;
	return ERR_OK;
}

static err_t on_sent(void *context, struct tcp_pcb *pcb, uint16_t size)
{
	(void)size;
	return on_tick(context, pcb);
}

static void on_error(void *context, err_t error)
{
	struct link *link = context;

	(void)error;
	link->pcb = NULL;
	link->changed = link->lost = true;
}

/* The peer has had no time to use the larger window that lwIP's SYN offered. */
static err_t on_connected(void *context, struct tcp_pcb *pcb, err_t error)
{
	struct link *link = context;

	pcb->rcv_wnd = pcb->rcv_ann_wnd = LINK_WINDOW;
	pcb->rcv_ann_right_edge = pcb->rcv_nxt + LINK_WINDOW;
	pcb->cwnd = INITIAL_SEGMENTS * pcb->mss;
	link->changed = link->connected = true;
	return error;
}

static void attach(struct link *link, struct tcp_pcb *pcb)
{
	link->pcb = pcb;
	tcp_arg(pcb, link);
	tcp_recv(pcb, on_input);
	tcp_sent(pcb, on_sent);
	tcp_err(pcb, on_error);
	tcp_poll(pcb, on_tick, RETRY_INTERVAL);
	tcp_nagle_disable(pcb);
}

void link_adopt(struct link *link, struct tcp_pcb *pcb)
{
	attach(link, pcb);
	on_connected(link, pcb, ERR_OK);
}

void link_connect(struct link *link, const ip4_addr_t *address, uint16_t port)
{
	struct tcp_pcb *pcb = tcp_new();

	if (pcb) {
		attach(link, pcb);
		if (tcp_connect(pcb, address, port, on_connected) == ERR_OK)
			return;
		tcp_close(detach(link));
	}
	link->lost = true;
}

size_t link_peek(const struct link *link, const uint8_t **bytes)
{
	*bytes = input_of(link) + link->start;
	return LWIP_MIN(link->length, window_of(link) - link->start);
}

void link_consume(struct link *link, size_t size)
{
	link->length -= size;
	link->consumed += size;
	link->start = link->length ? (link->start + size) % window_of(link) : 0;
	if (link->pcb)
		tcp_recved(link->pcb, size);
}

void link_widen(struct link *link)
{
	if (link->wide || link->length || !link->pcb || link->consumed < LINK_WIDE_WINDOW ||
	    wide_links == MAX_WIDE_LINKS)
		return;
	link->wide = malloc(LINK_WIDE_WINDOW);
	if (!link->wide)
		return;
	wide_links++;
	tcp_recved(link->pcb, LINK_WIDE_WINDOW - LINK_WINDOW);
}

size_t link_room(const struct link *link, size_t budget)
{
	size_t queued;

	if (!link->pcb || !link->connected || link->output_ended ||
	    heap_free_bytes() < WRITE_RESERVE ||
	    tcp_sndqueuelen(link->pcb) > TCP_SND_QUEUELEN - QUEUE_RESERVE)
		return 0;
	queued = TCP_SND_BUF - tcp_sndbuf(link->pcb);
	return queued < budget ? budget - queued : 0;
}

bool link_write(struct link *link, const void *bytes, size_t size)
{
	return link->pcb && !link->output_ended &&
	       tcp_write(link->pcb, bytes, size, TCP_WRITE_FLAG_COPY) == ERR_OK;
}

void link_flush(struct link *link)
{
	if (link->pcb)
		net_output(link->pcb);
}

uint64_t link_acknowledge(struct link *link, uint64_t now)
{
	if (!link->pcb || !tcp_is_flag_set(link->pcb, TF_ACK_DELAY))
		return CLOCK_NEVER;
	if (now < link->acknowledge_at)
		return link->acknowledge_at;
	tcp_set_flags(link->pcb, TF_ACK_NOW);
	net_output(link->pcb);
	return CLOCK_NEVER;
}

void link_end_output(struct link *link)
{
	if (!link->pcb || link->output_ended)
		return;
	link->output_ended = true;
	tcp_shutdown(link->pcb, false, true);
	detach_if_ended(link);
}

void link_close(struct link *link)
{
	struct tcp_pcb *pcb = link->pcb;

	if (!pcb)
		return;
	/* lwIP takes a smaller window for unread input, and would answer that with a reset. */
	pcb->rcv_wnd = TCP_WND;
	if (tcp_close(detach(link)) != ERR_OK)
		tcp_abort(pcb);
}

void link_reset(struct link *link)
{
	if (link->pcb)
		tcp_abort(detach(link));
	wide_links -= !!link->wide;
	free(link->wide);
}
