// SPDX-License-Identifier: BSD-2-Clause
#include "ttrpc.h"

#include <arpa/inet.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#define FRAME_MAX (4 * MIB)
#define ANSWER_S 30
#define OTHER_CALLS_MS 5000
#define ACCEPT_PAUSE_US 100000
#define STATUS_MESSAGE_FIELD 2

enum {
	FRAME_REQUEST = 1,
	FRAME_RESPONSE
};

struct __attribute__((packed)) header {
	uint32_t size, stream; /* big-endian */
	uint8_t type, flags;
};

struct connection {
	int fd;
	atomic_int users; /* its reader, and each call */
	pthread_mutex_t writing;
	ttrpc_handler *handler;
};

struct call {
	struct connection *connection;
	uint32_t stream;
	Ttrpc__Request *request;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t answered = PTHREAD_COND_INITIALIZER;
static int calls;

ProtobufCBinaryData message_pack(const void *message)
{
	uint8_t *data = need(allocate(protobuf_c_message_get_packed_size(message) + 1, NULL));

	return (ProtobufCBinaryData){ protobuf_c_message_pack(message, data), data };
}

Google__Protobuf__Timestamp message_time(uint64_t ns)
{
	Google__Protobuf__Timestamp time = GOOGLE__PROTOBUF__TIMESTAMP__INIT;

	time.seconds = ns / 1000000000;
	time.nanos = ns % 1000000000;
	return time;
}

static int send_frame(int fd, uint32_t stream, uint8_t type, const void *message)
{
	size_t size = protobuf_c_message_get_packed_size(message);
	cleanup_free struct header *frame = need(allocate(sizeof(*frame) + size, NULL));

	*frame = (struct header){ htonl(size), htonl(stream), type, 0 };
	protobuf_c_message_pack(message, (uint8_t *)(frame + 1));
	return write_fully(fd, frame, sizeof(*frame) + size);
}

static bool receive(int fd, void *buffer, size_t size)
{
	return !size || TEMP_FAILURE_RETRY(recv(fd, buffer, size, MSG_WAITALL)) == (ssize_t)size;
}

/* NULL at the end, and for anything but a good frame of this type. */
static void *receive_frame(int fd, uint8_t type, const ProtobufCMessageDescriptor *kind,
			   uint32_t *stream)
{
	cleanup_free uint8_t *bytes = NULL;
	struct header header;

	if (!receive(fd, &header, sizeof(header)) || header.type != type ||
	    ntohl(header.size) > FRAME_MAX)
		return NULL;
	*stream = ntohl(header.stream);
	bytes = need(allocate(ntohl(header.size) + 1, NULL));
	if (!receive(fd, bytes, ntohl(header.size)))
		return NULL;
	return protobuf_c_message_unpack(kind, NULL, ntohl(header.size), bytes);
}

static int grpc_code(enum chaos_error_code code)
{
	static const uint8_t codes[] = { [CHAOS_ERROR_INVALID] = 3,
					 [CHAOS_ERROR_NOT_FOUND] = 5,
					 [CHAOS_ERROR_EXISTS] = 6,
					 [CHAOS_ERROR_UNAVAILABLE] = 9,
					 [CHAOS_ERROR_UNSUPPORTED] = 12 };

	return code < COUNT_OF(codes) && codes[code] ? codes[code] : 2;
}

/* ttrpc's status.proto leaves the message out, so that goes as an unknown field. */
static void explain(Status *status, ProtobufCMessageUnknownField *field, uint8_t *room,
		    const struct chaos_error *error)
{
	size_t length = strlen(error->message), used = 0;

	if (length > 0x7f)
		room[used++] = (length & 0x7f) | 0x80;
	room[used] = length >> 7 * used;
	used++;
	stpcpy((char *)room + used, error->message);
	*field = (ProtobufCMessageUnknownField){ STATUS_MESSAGE_FIELD,
						 PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED,
						 used + length, room };
	status->code = grpc_code(error->code);
	status->base.n_unknown_fields = 1;
	status->base.unknown_fields = field;
}

static void await_other_calls(const struct connection *connection)
{
	const struct timespec end = time_after(OTHER_CALLS_MS);

	guard(&lock);
	while (connection->users > 2 &&
	       !pthread_cond_clockwait(&answered, &lock, CLOCK_MONOTONIC, &end))
		;
}

static void answer(const struct call *call)
{
	Ttrpc__Response response = TTRPC__RESPONSE__INIT;
	ProtobufCMessageUnknownField field;
	Status status = STATUS__INIT;
	struct chaos_error error;
	uint8_t room[2 + sizeof(error.message)];
	int result = call->connection->handler(call->request, &response.payload, &error);

	response.status = &status;
	if (result < 0)
		explain(&status, &field, room, &error);
	if (result == TTRPC_LAST)
		await_other_calls(call->connection);
	pthread_mutex_lock(&call->connection->writing);
	send_frame(call->connection->fd, call->stream, FRAME_RESPONSE, &response);
	pthread_mutex_unlock(&call->connection->writing);
	free(response.payload.data);
}

static void release(struct connection *connection)
{
	if (--connection->users)
		return;
	close(connection->fd);
	free(connection);
}

static void count_calls(int change)
{
	guard(&lock);
	calls += change;
	pthread_cond_broadcast(&answered);
}

static void *serve_call(void *context)
{
	struct call *call = context;

	answer(call);
	message_free_at(&call->request);
	release(call->connection);
	free(call);
	count_calls(-1);
	return NULL;
}

static void *serve_connection(void *context)
{
	struct call next = { .connection = context };

	while ((next.request = receive_frame(next.connection->fd, FRAME_REQUEST,
					     &ttrpc__request__descriptor, &next.stream))) {
		struct call *call = need(allocate(sizeof(*call), NULL));

		*call = next;
		next.connection->users++;
		count_calls(1);
		thread_detach(serve_call, call);
	}
	release(next.connection);
	return NULL;
}

void ttrpc_serve(int listener, ttrpc_handler *handler)
{
	for (;;) {
		int fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
		struct connection *connection;

		if (fd < 0) {
			usleep(ACCEPT_PAUSE_US);
			continue;
		}
		connection = need(allocate(sizeof(*connection), NULL));
		*connection = (struct connection){ fd, 1, PTHREAD_MUTEX_INITIALIZER, handler };
		thread_detach(serve_connection, connection);
	}
}

void ttrpc_drain(int timeout_ms)
{
	const struct timespec end = time_after(timeout_ms);

	guard(&lock);
	while (calls && !pthread_cond_clockwait(&answered, &lock, CLOCK_MONOTONIC, &end))
		;
}

static int open_socket(struct sockaddr_un *address, const char *path)
{
	*address = (struct sockaddr_un){ .sun_family = AF_UNIX };
	errno = ENAMETOOLONG;
	if (strlcpy(address->sun_path, path, sizeof(address->sun_path)) >=
	    sizeof(address->sun_path))
		return -1;
	return socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
}

int ttrpc_listen(const char *path)
{
	struct sockaddr_un address;
	cleanup_close int fd = open_socket(&address, path);

	if (fd < 0 || (unlink(path) && errno != ENOENT) || fchmod(fd, 0600) ||
	    bind(fd, (struct sockaddr *)&address, sizeof(address)) || listen(fd, SOMAXCONN))
		return -1;
	return take_fd(&fd);
}

int ttrpc_connect(const char *path)
{
	const struct timeval patience = { ANSWER_S, 0 };
	struct sockaddr_un address;
	cleanup_close int fd = open_socket(&address, path);

	if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience)) ||
	    connect(fd, (struct sockaddr *)&address, sizeof(address)))
		return -1;
	return take_fd(&fd);
}

int ttrpc_call(int fd, const char *service, const char *method, ProtobufCBinaryData payload)
{
	cleanup_message Ttrpc__Response *response = NULL;
	Ttrpc__Request request = TTRPC__REQUEST__INIT;
	static uint32_t sent = 1; /* a client's streams are odd, and rise */
	uint32_t stream = 0;

	request.service = (char *)service;
	request.method = (char *)method;
	request.payload = payload;
	sent += 2;
	if (!send_frame(fd, sent, FRAME_REQUEST, &request))
		response = receive_frame(fd, FRAME_RESPONSE, &ttrpc__response__descriptor, &stream);
	if (!response || stream != sent)
		return -1;
	return response->status ? response->status->code : 0;
}
