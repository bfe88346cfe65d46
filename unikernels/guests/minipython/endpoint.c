// SPDX-License-Identifier: BSD-2-Clause
#include "endpoint.h"

#include <errno.h>
#include <lwip/etharp.h>
#include <lwip/priv/tcp_priv.h>
#include <lwip/udp.h>
#include <sys/queue.h>

#include "core/clock.h"
#include "core/heap.h"
#include "net/net.h"

/* Connections that wait to be accepted, and datagrams that wait to be read. */
#define BACKLOG 128
#define DATAGRAMS 64
/* A window of full segments stays below this. Smaller ones are then copied together. */
#define PIECES 64

#define FINISH_TIME (5 * SECOND)
#define ARP_TIME SECOND
/* Nothing acknowledges a datagram, so the back end gets this long to take the last one. */
#define DATAGRAM_TIME (50 * MILLISECOND)

enum state {
	FRESH,
	LISTENING,
	CONNECTING,
	CONNECTED
};

struct datagram {
	STAILQ_ENTRY(datagram) link;
	struct pbuf *data;
	struct peer from;
};

struct endpoint {
	LIST_ENTRY(endpoint) link;
	struct udp_pcb *udp; /* NULL for a stream */
	struct tcp_pcb *tcp; /* NULL once lwIP is done with it, or has given up */
	enum state state;
	int error;
	bool input_ended, output_ended;
	struct peer local, remote;
	struct pbuf *input;
	unsigned int waiting; /* in one of these queues */
	STAILQ_HEAD(, datagram) datagrams;
	STAILQ_HEAD(, endpoint) arrivals;
	STAILQ_ENTRY(endpoint) arrival_link;
};

static LIST_HEAD(, endpoint) endpoints;
/* The neighbour that the last datagram went through. */
static ip4_addr_t last_hop;

static int errno_of(err_t error)
{
	static const uint8_t numbers[] = {
		[-ERR_MEM] = ENOBUFS,	 [-ERR_BUF] = ENOBUFS,	     [-ERR_RTE] = ENETUNREACH,
		[-ERR_USE] = EADDRINUSE, [-ERR_CONN] = ENOTCONN,     [-ERR_RST] = ECONNRESET,
		[-ERR_CLSD] = EPIPE,	 [-ERR_ABRT] = ECONNABORTED,
	};
	size_t index = -error;

	if (error == ERR_OK)
		return 0;
	return index < ARRAY_SIZE(numbers) && numbers[index] ? -numbers[index] : -EINVAL;
}

/* lwIP's side */

static void let_go(struct endpoint *endpoint)
{
	tcp_arg(endpoint->tcp, NULL);
	if (endpoint->state != LISTENING) {
		tcp_recv(endpoint->tcp, NULL);
		tcp_err(endpoint->tcp, NULL);
	}
	endpoint->tcp = NULL;
}

/* lwIP frees a connection in TIME-WAIT without a word. */
static void let_go_if_over(struct endpoint *endpoint)
{
	if (endpoint->input_ended && endpoint->output_ended)
		let_go(endpoint);
}

static void on_error(void *context, err_t error)
{
	struct endpoint *endpoint = context;

	endpoint->tcp = NULL;
	if (endpoint->state == CONNECTING)
		endpoint->error = error == ERR_RST ? -ECONNREFUSED : -ETIMEDOUT;
	else
		endpoint->error = errno_of(error);
}

static err_t on_data(void *context, struct tcp_pcb *tcp, struct pbuf *data, err_t error)
{
	struct endpoint *endpoint = context;

	(void)tcp, (void)error;
	if (!data) {
		endpoint->input_ended = true;
		let_go_if_over(endpoint);
	} else if (!endpoint->input) {
		endpoint->input = data;
	} else {
		pbuf_cat(endpoint->input, data);
		if (pbuf_clen(endpoint->input) > PIECES)
			endpoint->input = pbuf_coalesce(endpoint->input, PBUF_RAW);
	}
	return ERR_OK;
}

static err_t on_connected(void *context, struct tcp_pcb *tcp, err_t error)
{
	struct endpoint *endpoint = context;

	(void)error;
	endpoint->state = CONNECTED;
	endpoint->local = (struct peer){ tcp->local_ip, tcp->local_port };
	endpoint->remote = (struct peer){ tcp->remote_ip, tcp->remote_port };
	return ERR_OK;
}

static struct endpoint *allocate(void)
{
	struct endpoint *endpoint = calloc(1, sizeof(*endpoint));

	if (endpoint) {
		STAILQ_INIT(&endpoint->datagrams);
		STAILQ_INIT(&endpoint->arrivals);
		LIST_INSERT_HEAD(&endpoints, endpoint, link);
	}
	return endpoint;
}

static void adopt(struct endpoint *endpoint, struct tcp_pcb *tcp)
{
	endpoint->tcp = tcp;
	/* Nobody else has this stack's ports, so a listener never has to sit out TIME-WAIT. */
	ip_set_option(tcp, SOF_REUSEADDR);
	tcp_arg(tcp, endpoint);
	tcp_recv(tcp, on_data);
	tcp_err(tcp, on_error);
}

static err_t on_arrival(void *context, struct tcp_pcb *tcp, err_t error)
{
	struct endpoint *listener = context, *arrival;

	if (error != ERR_OK || !listener || listener->waiting == BACKLOG)
		return ERR_MEM;
	arrival = allocate();
	if (!arrival)
		return ERR_MEM;
	adopt(arrival, tcp);
	STAILQ_INSERT_TAIL(&listener->arrivals, arrival, arrival_link);
	listener->waiting++;
	return on_connected(arrival, tcp, ERR_OK);
}

static void on_datagram(void *context, struct udp_pcb *udp, struct pbuf *data,
			const ip_addr_t *address, uint16_t port)
{
	struct endpoint *endpoint = context;
	struct datagram *datagram =
		endpoint->waiting < DATAGRAMS ? malloc(sizeof(*datagram)) : NULL;

	(void)udp;
	if (!datagram) {
		pbuf_free(data);
		return;
	}
	*datagram = (struct datagram){ .data = data, .from = { *address, port } };
	STAILQ_INSERT_TAIL(&endpoint->datagrams, datagram, link);
	endpoint->waiting++;
}

/* Opening and closing */

struct endpoint *endpoint_new(bool is_stream)
{
	struct endpoint *endpoint = allocate();
	void *pcb;

	if (!endpoint)
		return NULL;
	pcb = is_stream ? (void *)tcp_new() : (void *)udp_new();
	if (!pcb) {
		endpoint_close(endpoint);
		return NULL;
	}
	if (is_stream) {
		adopt(endpoint, pcb);
	} else {
		endpoint->udp = pcb;
		udp_recv(pcb, on_datagram, endpoint);
	}
	return endpoint;
}

static void drop_input(struct endpoint *endpoint)
{
	while (endpoint->input || !STAILQ_EMPTY(&endpoint->datagrams))
		endpoint_receive(endpoint, NULL, TCP_WND, &(struct peer){ 0 });
}

static void drop_arrivals(struct endpoint *endpoint)
{
	struct endpoint *arrival;

	while (!endpoint_accept(endpoint, &arrival))
		endpoint_close(arrival);
}

static void hang_up(struct endpoint *endpoint)
{
	struct tcp_pcb *tcp = endpoint->tcp;

	/* With input unread, lwIP would reset the connection, and so lose the output. */
	drop_input(endpoint);
	if (tcp) {
		let_go(endpoint);
		if (tcp_close(tcp) != ERR_OK)
			tcp_abort(tcp);
	}
}

void endpoint_close(struct endpoint *endpoint)
{
	drop_arrivals(endpoint);
	hang_up(endpoint);
	if (endpoint->udp)
		udp_remove(endpoint->udp);
	LIST_REMOVE(endpoint, link);
	free(endpoint);
}

void endpoints_disown(void)
{
	struct endpoint *endpoint;

	LIST_FOREACH(endpoint, &endpoints, link)
	{
		drop_arrivals(endpoint);
		drop_input(endpoint);
		if (!endpoint->udp && endpoint->state >= CONNECTING) {
			endpoint->error = -ECONNRESET;
			endpoint->input_ended = false;
		}
	}
	last_hop.addr = 0;
}

static bool has_data_in_flight(void)
{
	for (const struct tcp_pcb *tcp = tcp_active_pcbs; tcp; tcp = tcp->next)
		if (tcp->unsent || tcp->unacked || (tcp->flags & TF_CLOSEPEND))
			return true;
	return false;
}

static bool awaits_neighbour(void)
{
	const ip4_addr_t *address;
	struct eth_addr *mac;

	return !ip4_addr_isbroadcast(&last_hop, netif_default) &&
	       !ip4_addr_ismulticast(&last_hop) &&
	       etharp_find_addr(netif_default, &last_hop, &mac, &address) < 0;
}

static void poll_while(bool (*is_needed)(void), uint64_t longest)
{
	uint64_t deadline = clock_now() + longest;

	while ((!is_needed || is_needed()) && clock_now() < deadline)
		net_poll(deadline);
}

void endpoints_finish(void)
{
	struct endpoint *endpoint;

	LIST_FOREACH(endpoint, &endpoints, link)
	hang_up(endpoint);
	poll_while(has_data_in_flight, FINISH_TIME);
	if (last_hop.addr) {
		poll_while(awaits_neighbour, ARP_TIME);
		poll_while(NULL, DATAGRAM_TIME);
	}
}

/* Addresses */

static bool is_own(const ip_addr_t *address)
{
	return ip_addr_eq(address, netif_ip4_addr(netif_default));
}

/* NULL if there is no way there. The guest has none to itself. */
static const ip4_addr_t *first_hop(const ip_addr_t *address)
{
	const struct netif *netif = netif_default;

	if (is_own(address) || ip_addr_isloopback(address) || ip_addr_isany(address))
		return NULL;
	if (ip4_addr_net_eq(address, netif_ip4_addr(netif), netif_ip4_netmask(netif)) ||
	    ip4_addr_isbroadcast(address, netif) || ip4_addr_ismulticast(address))
		return address;
	return netif_ip4_gw(netif)->addr ? netif_ip4_gw(netif) : NULL;
}

int endpoint_bind(struct endpoint *endpoint, const struct peer *local)
{
	if (!ip_addr_isany(&local->address) && !is_own(&local->address))
		return -EADDRNOTAVAIL;
	if (endpoint->state != FRESH || endpoint_local(endpoint).port)
		return -EINVAL;
	return errno_of(endpoint->udp ? udp_bind(endpoint->udp, &local->address, local->port) :
					tcp_bind(endpoint->tcp, &local->address, local->port));
}

struct peer endpoint_local(const struct endpoint *endpoint)
{
	if (endpoint->udp)
		return (struct peer){ endpoint->udp->local_ip, endpoint->udp->local_port };
	if (endpoint->tcp)
		return (struct peer){ endpoint->tcp->local_ip, endpoint->tcp->local_port };
	return endpoint->local;
}

struct peer endpoint_remote(const struct endpoint *endpoint)
{
	return endpoint->remote;
}

int endpoint_listen(struct endpoint *endpoint)
{
	struct tcp_pcb *listener;
	err_t error;

	if (endpoint->udp)
		return -EOPNOTSUPP;
	if (endpoint->state != FRESH)
		return endpoint->state == LISTENING ? 0 : -EINVAL;
	if (!endpoint->tcp->local_port && tcp_bind(endpoint->tcp, IP_ADDR_ANY, 0) != ERR_OK)
		return -EADDRINUSE;
	listener = tcp_listen_with_backlog_and_err(endpoint->tcp, BACKLOG, &error);
	if (!listener)
		return errno_of(error);
	endpoint->tcp = listener;
	endpoint->state = LISTENING;
	tcp_accept(listener, on_arrival);
	return 0;
}

int endpoint_accept(struct endpoint *listener, struct endpoint **accepted)
{
	*accepted = STAILQ_FIRST(&listener->arrivals);
	if (!*accepted)
		return listener->state == LISTENING ? -EAGAIN : -EINVAL;
	STAILQ_REMOVE_HEAD(&listener->arrivals, arrival_link);
	listener->waiting--;
	return 0;
}

int endpoint_connect(struct endpoint *endpoint, const struct peer *remote)
{
	err_t error;

	if (endpoint->error)
		return endpoint->error;
	if (!endpoint->udp && endpoint->state != FRESH)
		return endpoint->state == CONNECTING ? -EALREADY : -EISCONN;
	if (!first_hop(&remote->address))
		return -ENETUNREACH;
	error = endpoint->udp ?
			udp_connect(endpoint->udp, &remote->address, remote->port) :
			tcp_connect(endpoint->tcp, &remote->address, remote->port, on_connected);
	if (error != ERR_OK)
		return errno_of(error);
	endpoint->state = endpoint->udp ? CONNECTED : CONNECTING;
	if (endpoint->udp)
		endpoint->remote = *remote;
	return 0;
}

int endpoint_connected(const struct endpoint *endpoint)
{
	if (endpoint->state == CONNECTING)
		return endpoint->error ? endpoint->error : -EAGAIN;
	return endpoint->state == CONNECTED ? 0 : -ENOTCONN;
}

/* Data */

static int send_datagram(struct endpoint *endpoint, const void *bytes, size_t size,
			 const struct peer *to)
{
	const ip4_addr_t *hop = first_hop(&to->address);
	struct pbuf *data;
	err_t error;

	if (!to->port)
		return -ENOTCONN;
	if (!hop)
		return -ENETUNREACH;
	if (size + IP_HLEN + UDP_HLEN > netif_default->mtu)
		return -EMSGSIZE;
	data = pbuf_alloc(PBUF_TRANSPORT, size, PBUF_RAM);
	if (!data)
		return -ENOBUFS;
	memcpy(data->payload, bytes, size);
	error = udp_sendto(endpoint->udp, data, &to->address, to->port);
	pbuf_free(data);
	last_hop = *hop;
	return error == ERR_OK ? (int)size : errno_of(error);
}

static size_t room_to_send(const struct endpoint *endpoint)
{
	return tcp_sndqueuelen(endpoint->tcp) < TCP_SND_QUEUELEN / 2 ? tcp_sndbuf(endpoint->tcp) :
								       0;
}

int endpoint_send(struct endpoint *endpoint, const void *bytes, size_t size, const struct peer *to)
{
	int result = endpoint->error ? endpoint->error : endpoint_connected(endpoint);
	err_t error;

	if (endpoint->udp)
		return send_datagram(endpoint, bytes, size, to ? to : &endpoint->remote);
	if (result || !size)
		return result;
	if (endpoint->output_ended)
		return -EPIPE;
	size = LWIP_MIN(size, room_to_send(endpoint));
	error = size ? tcp_write(endpoint->tcp, bytes, size, TCP_WRITE_FLAG_COPY) : ERR_MEM;
	tcp_output(endpoint->tcp);
	if (error == ERR_MEM)
		return -EAGAIN;
	return error == ERR_OK ? (int)size : errno_of(error);
}

/* With no buffer, the bytes are dropped. */
static uint16_t copy_out(const struct pbuf *data, void *buffer, size_t size)
{
	size = LWIP_MIN(size, data->tot_len);
	return buffer ? pbuf_copy_partial(data, buffer, size, 0) : size;
}

static int receive_datagram(struct endpoint *endpoint, void *buffer, size_t size, struct peer *from)
{
	struct datagram *datagram = STAILQ_FIRST(&endpoint->datagrams);

	if (!datagram)
		return -EAGAIN;
	STAILQ_REMOVE_HEAD(&endpoint->datagrams, link);
	endpoint->waiting--;
	size = copy_out(datagram->data, buffer, size);
	*from = datagram->from;
	pbuf_free(datagram->data);
	free(datagram);
	return (int)size;
}

int endpoint_receive(struct endpoint *endpoint, void *buffer, size_t size, struct peer *from)
{
	int result = endpoint->error ? endpoint->error : endpoint_connected(endpoint);

	if (endpoint->udp)
		return receive_datagram(endpoint, buffer, size, from);
	*from = endpoint->remote;
	if (!endpoint->input) {
		if (endpoint->input_ended)
			return 0;
		return result || !size ? result : -EAGAIN;
	}
	size = copy_out(endpoint->input, buffer, size);
	endpoint->input = pbuf_free_header(endpoint->input, size);
	if (endpoint->tcp)
		tcp_recved(endpoint->tcp, size);
	return (int)size;
}

int endpoint_end_output(struct endpoint *endpoint)
{
	err_t error;

	if (endpoint->output_ended)
		return 0;
	if (!endpoint->tcp || endpoint->state != CONNECTED)
		return -ENOTCONN;
	error = tcp_shutdown(endpoint->tcp, false, true);
	endpoint->output_ended = error == ERR_OK;
	let_go_if_over(endpoint);
	return errno_of(error);
}

void endpoint_set_no_delay(struct endpoint *endpoint, bool on)
{
	if (!endpoint->tcp || endpoint->state == LISTENING)
		return;
	if (on)
		tcp_nagle_disable(endpoint->tcp);
	else
		tcp_nagle_enable(endpoint->tcp);
}

unsigned int endpoint_poll(const struct endpoint *endpoint)
{
	bool is_readable = endpoint->input || endpoint->waiting || endpoint->input_ended;
	bool is_writable = endpoint->udp || endpoint->output_ended;

	if (endpoint->error)
		return ENDPOINT_READABLE | ENDPOINT_WRITABLE | ENDPOINT_FAILED;
	is_writable = is_writable || (endpoint->state == CONNECTED && room_to_send(endpoint));
	return (is_readable ? ENDPOINT_READABLE : 0) | (is_writable ? ENDPOINT_WRITABLE : 0);
}
