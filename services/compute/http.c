// SPDX-License-Identifier: BSD-2-Clause
/* The HTTP server. One thread reads every request, and sets it aside until a worker answers. */
#include <microhttpd.h>
#include <stdarg.h>
#include <sys/param.h>

#include "compute.h"

#define PATH "/run"
#define IDLE_SECONDS 30
#define FAREWELL_MS 2000
#define FAREWELL_STEP_MS 10
/* A reply must wait for the end of a chunked body. Past this much excess, it gets none. */
#define EXCESS_MAX (16 * MIB)

struct request {
	struct order order; /* first */
	struct http *http;
	struct MHD_Connection *connection;
	size_t received, room;
	bool is_submitted;
	unsigned int status; /* of the reply, or 0 */
	char *json;
};

static void set_reply(struct request *request, unsigned int status, char *json)
{
	free(request->json);
	request->status = status;
	request->json = json;
}

__attribute__((format(printf, 3, 4))) static void
refuse(struct request *request, unsigned int status, const char *format, ...)
{
	char message[256];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	set_reply(request, status, error_json(message));
}

static void refuse_size(struct request *request)
{
	refuse(request, MHD_HTTP_CONTENT_TOO_LARGE,
	       "the program is larger than the limit of %u bytes",
	       request->http->options->program_bytes);
}

static enum MHD_Result send_reply(struct request *request)
{
	struct MHD_Response *response =
		request->json ? MHD_create_response_from_buffer_with_free_callback(
					strlen(request->json), request->json, free) :
				NULL;
	enum MHD_Result result;

	if (!response)
		return MHD_NO;
	request->json = NULL;
	MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, "application/json");
	if (request->status == MHD_HTTP_METHOD_NOT_ALLOWED)
		MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, MHD_HTTP_METHOD_POST);
	if (request->status == MHD_HTTP_SERVICE_UNAVAILABLE)
		MHD_add_response_header(response, MHD_HTTP_HEADER_RETRY_AFTER, "1");
	result = MHD_queue_response(request->connection, request->status, response);
	MHD_destroy_response(response);
	return result;
}

/* A request may lower a limit, but not raise it. */
static enum MHD_Result take_parameter(void *context, enum MHD_ValueKind kind UNUSED,
				      const char *key, const char *value)
{
	struct request *request = context;
	const struct options *options = request->http->options;
	const struct {
		const char *key;
		uint32_t least, most, *field;
	} limits[] = {
		{ "time_ms", 1, options->time_ms, &request->order.task.time_ms },
		{ "output_bytes", 0, options->output_bytes, &request->order.task.output_bytes },
	};

	for (size_t i = 0; i < COUNT_OF(limits); i++) {
		if (strcmp(key, limits[i].key) != 0)
			continue;
		if (value && parse_number(value, limits[i].least, limits[i].most, limits[i].field))
			return MHD_YES;
		refuse(request, MHD_HTTP_BAD_REQUEST, "%s takes a number from %u to %u", key,
		       limits[i].least, limits[i].most);
		return MHD_NO;
	}
	refuse(request, MHD_HTTP_BAD_REQUEST,
	       "unknown parameter \"%.64s\" (there are time_ms and output_bytes)", key);
	return MHD_NO;
}

static const char *header(const struct request *request, const char *name)
{
	return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

static void check_head(struct request *request, const char *url, const char *method)
{
	const char *length = header(request, MHD_HTTP_HEADER_CONTENT_LENGTH);
	const char *type = header(request, MHD_HTTP_HEADER_CONTENT_TYPE);
	const struct options *options = request->http->options;

	request->order.task.time_ms = options->time_ms;
	request->order.task.output_bytes = options->output_bytes;
	if (strcmp(url, PATH) != 0)
		refuse(request, MHD_HTTP_NOT_FOUND, "no such path: send a program to POST " PATH);
	else if (strcmp(method, MHD_HTTP_METHOD_POST) != 0)
		refuse(request, MHD_HTTP_METHOD_NOT_ALLOWED, PATH " takes only POST");
	else if (header(request, MHD_HTTP_HEADER_ORIGIN))
		refuse(request, MHD_HTTP_FORBIDDEN, "a web page may not send programs");
	else if (type && !strncasecmp(type, "multipart/", strlen("multipart/")))
		refuse(request, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE,
		       "send the program as the body itself, not in a form");
	else if (length && strtoull(length, NULL, 10) > options->program_bytes)
		refuse_size(request);
	else
		MHD_get_connection_values(request->connection, MHD_GET_ARGUMENT_KIND,
					  take_parameter, request);
}

static enum MHD_Result take_body(struct request *request, const char *bytes, size_t size)
{
	size_t limit = request->http->options->program_bytes;
	struct task *task = &request->order.task;

	request->received += size;
	if (request->received > limit)
		return request->received - limit > EXCESS_MAX ? MHD_NO : MHD_YES;
	if (request->received > request->room) {
		size_t room = MIN(2 * request->received, limit);
		char *larger = realloc(task->program, room);

		if (!larger)
			return MHD_NO;
		task->program = larger;
		request->room = room;
	}
	memcpy(task->program + task->program_size, bytes, size);
	task->program_size = request->received;
	return MHD_YES;
}

static void on_answer(struct order *order, unsigned int status, char *json)
{
	struct request *request = (struct request *)order;

	set_reply(request, status, json);
	MHD_resume_connection(request->connection);
}

static enum MHD_Result submit(struct request *request)
{
	struct http *http = request->http;

	request->is_submitted = true;
	http->submitted++;
	/* Counted first: either http_stop() waits for this request, or it is never set aside. */
	if (http->closing)
		return MHD_NO;
	request->order.answer = on_answer;
	request->order.client =
		MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CONNECTION_FD)
			->connect_fd;
	MHD_suspend_connection(request->connection);
	runner_submit(http->runner, &request->order);
	return MHD_YES;
}

/* Called for the head, for each piece of the body, at its end, and when a worker has answered. */
static enum MHD_Result on_request(void *http, struct MHD_Connection *connection, const char *url,
				  const char *method, const char *version UNUSED, const char *bytes,
				  size_t *size, void **state)
{
	struct request *request = *state;
	size_t given = *size;

	if (!request) {
		*state = request = calloc(1, sizeof(*request));
		if (!request)
			return MHD_NO;
		request->http = http;
		request->connection = connection;
		check_head(request, url, method);
		return request->status ? send_reply(request) : MHD_YES;
	}
	*size = 0;
	if (given)
		return take_body(request, bytes, given);
	if (request->received > request->order.task.program_size)
		refuse_size(request);
	else if (!request->received)
		refuse(request, MHD_HTTP_BAD_REQUEST, "the body is empty: it must be the program");
	return request->status ? send_reply(request) : submit(request);
}

static void on_completed(void *context UNUSED, struct MHD_Connection *connection UNUSED,
			 void **state, enum MHD_RequestTerminationCode why UNUSED)
{
	struct request *request = *state;

	if (!request)
		return;
	request->http->submitted -= request->is_submitted;
	free(request->order.task.program);
	free(request->json);
	free(request);
	*state = NULL;
}

int http_listen(const struct options *options)
{
	cleanup_close int fd = socket(options->address.any.sa_family,
				      SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);

	if (fd >= 0 && !setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)) &&
	    !bind(fd, &options->address.any, sizeof(options->address)) && !listen(fd, SOMAXCONN))
		return take_fd(&fd);
	return report("cannot listen on %s: %m", options->listen);
}

/* With the port that the kernel chose, if it was 0. */
static void announce(int listener, const char *wanted)
{
	struct sockaddr_in6 address = { 0 };

	getsockname(listener, &address, &(socklen_t){ sizeof(address) });
	/* Both families have it in the same place. */
	log_line(LOG_INFO, "listening on %.*s:%u", (int)(strrchr(wanted, ':') - wanted), wanted,
		 ntohs(address.sin6_port));
}

int http_start(struct http *http, int listener, const struct options *options,
	       struct runner *runner)
{
	*http = (struct http){ .options = options, .runner = runner };
	http->daemon = MHD_start_daemon(
		MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_request,
		http, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_LIMIT,
		options->connections, MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS,
		MHD_OPTION_NOTIFY_COMPLETED, on_completed, NULL, MHD_OPTION_END);
	if (!http->daemon)
		return report("cannot start the HTTP server: %m");
	announce(listener, options->listen);
	return 0;
}

void http_stop(struct http *http)
{
	http->closing = true;
	for (int ms = 0; http->submitted && ms < FAREWELL_MS; ms += FAREWELL_STEP_MS)
		usleep(FAREWELL_STEP_MS * 1000);
	MHD_stop_daemon(http->daemon);
}
