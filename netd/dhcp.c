// SPDX-License-Identifier: BSD-2-Clause
/*
 * DHCP. A vif that sends a request gets a dnsmasq of its own for a few seconds, which knows no
 * other guest and keeps no lease. So what a request claims to be from can harm only its sender. The
 * messages are passed to and fro unread.
 */
#include <string.h>
#include <unistd.h>

#include "netd.h"

#define SERVERS_MAX 256
#define START_MS 60000
#define LIFE_MS 10000
#define MESSAGE_MAX 1500

struct server {
	int index; /* of its vif, or 0 in a free place */
	struct prefix address;
	struct dnsmasq dnsmasq;
	sd_event_source *timer, *output, *replies[2];
	char words[200]; /* the start of its output */
	/* For IPv4 and IPv6. The bytes wait here until it serves. */
	struct request {
		struct peer client;
		size_t size;
		uint8_t bytes[MESSAGE_MAX];
	} latest[2];
};

static struct server servers[SERVERS_MAX];
static int listeners[2];

static void pass_on(struct server *server, int place)
{
	struct request *request = &server->latest[place];

	if (!server->words[0] || !request->size || server->dnsmasq.sockets[place] < 0)
		return;
	socket_send(server->dnsmasq.sockets[place], request->bytes, request->size,
		    &server->dnsmasq.servers[place]);
	request->size = 0;
}

/* The link has only this guest, so a broadcast is as private as any other packet. */
static int on_reply(UNUSED sd_event_source *source, int fd, UNUSED uint32_t events, void *context)
{
	struct server *server = context;
	int place = fd == server->dnsmasq.sockets[1];
	struct peer client = server->latest[place].client;
	uint8_t bytes[MESSAGE_MAX];
	ssize_t size = read(fd, bytes, sizeof(bytes));

	if (size <= 0 || !client.index)
		return 0;
	if (place) {
		client.port = DHCP6_CLIENT_PORT;
		prefix_parse(&client.local, NETWORK_ROUTER6);
	} else {
		client.port = DHCP_CLIENT_PORT;
		client.local = prefix_nth(&server->address, NETWORK_GATEWAY);
		if (!prefix_matches(&client.address, &server->address, 32))
			prefix_parse(&client.address, "255.255.255.255");
	}
	socket_send(listeners[place], bytes, size, &client);
	return 0;
}

static int on_output(sd_event_source *source, int fd, UNUSED uint32_t events, void *context)
{
	struct server *server = context;
	size_t used = strlen(server->words);
	char text[1024];
	ssize_t size = read(fd, text, sizeof(text));

	if (!used)
		sd_event_source_set_time_relative(server->timer, LIFE_MS * 1000ULL);
	if (size <= 0) {
		service_log("the DHCP server for %s has failed: %s",
			    prefix_address(&server->address).text,
			    server->words + strspn(server->words, "\n"));
		return sd_event_source_set_enabled(source, SD_EVENT_OFF);
	}
	snprintf(server->words + used, sizeof(server->words) - used, "%.*s", (int)size, text);
	pass_on(server, 0);
	pass_on(server, 1);
	return 0;
}

static int on_end(UNUSED sd_event_source *source, UNUSED uint64_t time, void *context)
{
	struct server *server = context;

	sd_event_source_disable_unref(server->timer);
	sd_event_source_disable_unref(server->output);
	sd_event_source_disable_unref(server->replies[0]);
	sd_event_source_disable_unref(server->replies[1]);
	dnsmasq_stop(&server->dnsmasq);
	memset(server, 0, sizeof(*server));
	return 0;
}

/* One that fails keeps its place for as long, so that it is not tried for each request. */
static bool start(struct server *server, sd_event *loop, const struct member *member)
{
	struct dnsmasq *dnsmasq = &server->dnsmasq;
	struct chaos_error error;

	if (sd_event_add_time_relative(loop, &server->timer, CLOCK_MONOTONIC, START_MS * 1000ULL, 0,
				       on_end, server) < 0)
		return false;
	server->index = member->index;
	server->address = member->address;
	if (dnsmasq_start(dnsmasq, member, &error)) {
		service_log("no DHCP for %s: %s", prefix_address(&member->address).text,
			    error.message);
		sd_event_source_set_time_relative(server->timer, LIFE_MS * 1000ULL);
		return false;
	}
	sd_event_add_io(loop, &server->output, dnsmasq->output, EPOLLIN, on_output, server);
	for (int i = 0; i < 2 && dnsmasq->sockets[i] >= 0; i++)
		sd_event_add_io(loop, &server->replies[i], dnsmasq->sockets[i], EPOLLIN, on_reply,
				server);
	return true;
}

/* Without a free place, the client has to try again. */
static struct server *server_for(sd_event *loop, int index)
{
	struct server *vacant = NULL;
	struct member member;

	for (struct server *server = servers + SERVERS_MAX; server-- > servers;) {
		if (server->index == index)
			return server;
		if (!server->index)
			vacant = server;
	}
	return vacant && !member_read(&member, index) && start(vacant, loop, &member) ? vacant :
											NULL;
}

static int on_request(sd_event_source *source, int fd, UNUSED uint32_t events, UNUSED void *context)
{
	int place = fd == listeners[1];
	struct server *server;
	struct request request;
	ssize_t size = socket_receive(fd, request.bytes, sizeof(request.bytes), &request.client);

	if (size <= 0 || !request.client.index)
		return 0;
	request.size = size;
	server = server_for(sd_event_source_get_event(source), request.client.index);
	if (server) {
		server->latest[place] = request;
		pass_on(server, place);
	}
	return 0;
}

int dhcp_start(sd_event *loop)
{
	sd_event_source *source;

	for (int i = 0; i < 2; i++) {
		if (netd_listen(loop, family_at(i), SOCK_DGRAM, NETD_DHCP_PORT, on_request,
				&source))
			return -1;
		listeners[i] = source ? sd_event_source_get_io_fd(source) : -1;
	}
	/* Some clients refuse a packet whose checksum was left for a card to fill in. */
	if (socket_set(listeners[0], SOL_SOCKET, SO_NO_CHECK, 1))
		return report("cannot set up DHCP: %m");
	return 0;
}
