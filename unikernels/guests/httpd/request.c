// SPDX-License-Identifier: BSD-2-Clause
#include "request.h"

static struct request *request_of(llhttp_t *parser)
{
	return container_of(parser, struct request, parser);
}

static int on_target(llhttp_t *parser, const char *bytes, size_t size)
{
	struct request *request = request_of(parser);

	if (size > sizeof(request->target) - request->target_length) {
		request->refusal = HTTP_STATUS_URI_TOO_LONG;
		return HPE_USER;
	}
	memcpy(request->target + request->target_length, bytes, size);
	request->target_length += size;
	return HPE_OK;
}

static int on_field(llhttp_t *parser, const char *bytes, size_t size)
{
	struct request *request = request_of(parser);

	for (; size && request->field_length < (int)sizeof(request->field); size--)
		request->field[request->field_length++] = *bytes++;
	return HPE_OK;
}

static int on_field_end(llhttp_t *parser)
{
	struct request *request = request_of(parser);

	if (span_is_any_case((struct span){ request->field, request->field_length }, "host"))
		request->hosts++;
	request->field_length = 0;
	return HPE_OK;
}

static int on_head_end(llhttp_t *parser)
{
	struct request *request = request_of(parser);
	bool has_body = parser->content_length || (parser->flags & F_TRANSFER_ENCODING);

	request->is_http_1_0 = !parser->http_minor;
	if (parser->http_major != 1) {
		request->refusal = HTTP_STATUS_HTTP_VERSION_NOT_SUPPORTED;
	} else if (request->hosts > 1 || (!request->hosts && !request->is_http_1_0)) {
		request->refusal = HTTP_STATUS_BAD_REQUEST;
	} else {
		request->keeps_alive = !has_body && llhttp_should_keep_alive(parser);
		if (parser->method != HTTP_GET && parser->method != HTTP_HEAD)
			request->refusal = HTTP_STATUS_METHOD_NOT_ALLOWED;
	}
	return HPE_PAUSED;
}

static const llhttp_settings_t settings = {
	.on_url = on_target,
	.on_header_field = on_field,
	.on_header_field_complete = on_field_end,
	.on_headers_complete = on_head_end,
};

size_t request_read(struct request *request, const char *bytes, size_t size)
{
	llhttp_errno_t result;

	if (request->complete || !request->size) {
		memset(request, 0, offsetof(struct request, target));
		llhttp_init(&request->parser, HTTP_REQUEST, &settings);
	}
	if (size > REQUEST_MAX_HEAD - request->size)
		size = REQUEST_MAX_HEAD - request->size;
	result = llhttp_execute(&request->parser, bytes, size);
	if (result == HPE_PAUSED)
		size = llhttp_get_error_pos(&request->parser) - bytes;
	request->size += size;

	if (result == HPE_OK && request->size == REQUEST_MAX_HEAD)
		request->refusal = HTTP_STATUS_REQUEST_HEADER_FIELDS_TOO_LARGE;
	else if (result != HPE_OK && result != HPE_PAUSED && !request->refusal)
		request->refusal = HTTP_STATUS_BAD_REQUEST;
	request->complete = result == HPE_PAUSED || request->refusal;
	request->is_head = request->parser.method == HTTP_HEAD;
	return size;
}
