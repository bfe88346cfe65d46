// SPDX-License-Identifier: BSD-2-Clause
#include "events.h"

#include <github.com/containerd/containerd/api/services/ttrpc/events/v1/events.pb-c.h>

#include "ttrpc.h"

#define SERVICE "containerd.services.events.ttrpc.v1.Events"
#define RETRY_US 500000

struct event {
	struct event *next;
	const char *topic;
	ProtobufCBinaryData request;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static struct event *first, **end = &first;

void events_publish(const char *topic, const void *event)
{
	Containerd__Services__Events__Ttrpc__V1__ForwardRequest request =
		CONTAINERD__SERVICES__EVENTS__TTRPC__V1__FORWARD_REQUEST__INIT;
	Containerd__Services__Events__Ttrpc__V1__Envelope envelope =
		CONTAINERD__SERVICES__EVENTS__TTRPC__V1__ENVELOPE__INIT;
	Google__Protobuf__Timestamp now = message_time(realtime_ns());
	Google__Protobuf__Any any = GOOGLE__PROTOBUF__ANY__INIT;
	struct event *queued = need(allocate(sizeof(*queued), NULL));

	any.type_url = (char *)((const ProtobufCMessage *)event)->descriptor->name;
	any.value = message_pack(event);
	envelope.timestamp = &now;
	envelope.namespace_ = (char *)shim_namespace;
	envelope.topic = (char *)topic;
	envelope.event = &any;
	request.envelope = &envelope;
	*queued = (struct event){ NULL, topic, message_pack(&request) };
	free(any.value.data);

	guard(&lock);
	*end = queued;
	end = &queued->next;
	pthread_cond_broadcast(&changed);
}

static struct event *await_first(void)
{
	guard(&lock);
	while (!first)
		pthread_cond_wait(&changed, &lock);
	return first;
}

static void drop(struct event *event)
{
	guard(&lock);
	first = event->next;
	if (!first)
		end = &first;
	free(event->request.data);
	free(event);
	pthread_cond_broadcast(&changed);
}

static void *forward(void *path)
{
	for (int fd = -1;;) {
		struct event *event = await_first();
		bool is_new = fd < 0;
		int code;

		if (is_new)
			fd = ttrpc_connect(path);
		code = fd < 0 ? -1 : ttrpc_call(fd, SERVICE, "Forward", event->request);
		if (code > 0)
			log_line(LOG_ERR, "containerd refused %s with code %d", event->topic, code);
		if (code >= 0) {
			drop(event);
			continue;
		}
		close_fd(&fd);
		if (is_new)
			usleep(RETRY_US);
	}
	return NULL;
}

void events_start(const char *socket_path)
{
	thread_detach(forward, (char *)socket_path);
}

void events_flush(int timeout_ms)
{
	const struct timespec limit = time_after(timeout_ms);

	guard(&lock);
	while (first && !pthread_cond_clockwait(&changed, &lock, CLOCK_MONOTONIC, &limit))
		;
}
