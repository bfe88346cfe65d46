// SPDX-License-Identifier: BSD-2-Clause
#include "response.h"

#include "core/calendar.h"
#include "core/format.h"

#define STATUS(code, reason) { code, #code " " reason, #code " " reason "\n" }

static const struct status {
	int code;
	const char *line, *body;
} statuses[] = {
	STATUS(200, "OK"),
	STATUS(301, "Moved Permanently"),
	STATUS(400, "Bad Request"),
	STATUS(404, "Not Found"),
	STATUS(405, "Method Not Allowed"),
	STATUS(414, "URI Too Long"),
	STATUS(431, "Request Header Fields Too Large"),
	STATUS(505, "HTTP Version Not Supported"),
};

struct target {
	struct span path; /* still encoded, and without its leading slashes */
	struct span query; /* with its question mark */
};

static struct span take_until(struct span *span, char end)
{
	const char *found = memchr(span->text, end, span->length);
	struct span taken = { span->text, found ? (int)(found - span->text) : span->length };

	span->text += taken.length;
	span->length -= taken.length;
	return taken;
}

static bool split_target(const struct request *request, struct target *target)
{
	target->query = (struct span){ request->target, request->target_length };
	target->path = take_until(&target->query, '?');
	if (span_take(&target->path, "http://") || span_take(&target->path, "https://"))
		take_until(&target->path, '/');
	else if (!span_take(&target->path, "/"))
		return false;
	while (span_take(&target->path, "/"))
		;
	return true;
}

/* Returns the length, or -1 for a bad escape, a NUL or a ".." segment. */
static int decode_path(struct span text, char *path)
{
	int length = 0, start = 0;

	for (bool ended = false; !ended;) {
		uint8_t byte = '/';

		ended = !text.length;
		if (span_take(&text, "%")) {
			if (!span_take_hex_byte(&text, &byte) || !byte)
				return -1;
		} else if (!ended) {
			byte = *text.text++;
			text.length--;
		}
		if (byte != '/') {
			path[length++] = byte;
		} else if (span_is((struct span){ path + start, length - start }, "..")) {
			return -1;
		} else if (span_is((struct span){ path + start, length - start }, ".")) {
			length = start;
		} else if (length > start && !ended) {
			path[length++] = '/';
			start = length;
		}
	}
	path[length] = '\0';
	return length;
}

static int look_up(const struct site *site, struct span encoded, const struct page **page)
{
	char path[REQUEST_MAX_TARGET + sizeof("/" INDEX_FILE)];
	int length = decode_path(encoded, path);

	if (length < 0)
		return HTTP_STATUS_BAD_REQUEST;
	if (!length || path[length - 1] == '/')
		memcpy(path + length, INDEX_FILE, sizeof(INDEX_FILE));
	*page = site_find(site, path);
	if (*page)
		return HTTP_STATUS_OK;
	memcpy(path + length, "/" INDEX_FILE, sizeof("/" INDEX_FILE));
	return site_find(site, path) ? HTTP_STATUS_MOVED_PERMANENTLY : HTTP_STATUS_NOT_FOUND;
}

static const char *http_date(uint64_t now)
{
	static char text[sizeof("Thu, 01 Jan 1970 00:00:00 GMT")];
	static uint64_t time_of_text;
	struct date date;

	if (text[0] && now == time_of_text)
		return text;
	time_of_text = now;
	date = date_of(now);
	format_text(text, sizeof(text), "%.*s, %02u %.*s %u %02u:%02u:%02u GMT", 3,
		    &"SunMonTueWedThuFriSat"[3 * date.weekday], date.day, 3,
		    &"JanFebMarAprMayJunJulAugSepOctNovDec"[3 * (date.month - 1)], date.year,
		    date.hour, date.minute, date.second);
	return text;
}

static void add_span(struct response *response, struct span text)
{
	memcpy(response->buffer + response->head.length, text.text, text.length);
	response->head.length += text.length;
}

static void add(struct response *response, const char *name, const char *value)
{
	add_span(response, span_of(name));
	add_span(response, span_of(value));
}

void response_make(struct response *response, const struct site *site,
		   const struct request *request, uint64_t now)
{
	const struct status *status = statuses;
	const struct page *page = NULL;
	char length[sizeof("2147483647")];
	int code = request->refusal;
	struct target target = { span_of(""), span_of("") };

	if (!code)
		code = split_target(request, &target) ? look_up(site, target.path, &page) :
							HTTP_STATUS_BAD_REQUEST;
	while (status->code != code)
		status++;
	response->head = (struct span){ response->buffer, 0 };
	response->body = page ? page->content : span_of(status->body);
	format_text(length, sizeof(length), "%d", response->body.length);

	add(response, "HTTP/1.1 ", status->line);
	add(response, "\r\nDate: ", http_date(now));
	add(response, "\r\nContent-Type: ", page ? page->type : "text/plain");
	add(response, "\r\nContent-Length: ", length);
	if (code == HTTP_STATUS_METHOD_NOT_ALLOWED)
		add(response, "\r\nAllow: ", "GET, HEAD");
	if (code == HTTP_STATUS_MOVED_PERMANENTLY) {
		add(response, "\r\nLocation: ", "/");
		add_span(response, target.path);
		add_span(response, span_of("/"));
		add_span(response, target.query);
	}
	if (!request->keeps_alive || request->is_http_1_0)
		add(response, "\r\nConnection: ", request->keeps_alive ? "keep-alive" : "close");
	add_span(response, span_of("\r\n\r\n"));
	if (request->is_head)
		response->body.length = 0;
}
