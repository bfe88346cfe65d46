/* SPDX-License-Identifier: BSD-2-Clause */
/* Reading a request's head, in whatever pieces it comes. A body is never read. */
#ifndef HTTPD_REQUEST_H
#define HTTPD_REQUEST_H

#include <llhttp.h>

#include "core/span.h"

#define REQUEST_MAX_HEAD 16384
#define REQUEST_MAX_TARGET 2048

struct request {
	/* Once it is complete: 0, or the status that refuses it. */
	int refusal;
	bool complete, is_head, is_http_1_0, keeps_alive;
	int target_length;

	llhttp_t parser;
	size_t size;
	int hosts, field_length;
	char field[sizeof("host")];
	char target[REQUEST_MAX_TARGET];
};

/* Start with zeroes. Returns how many bytes were taken. After a complete request comes the next. */
size_t request_read(struct request *request, const char *bytes, size_t size);

#endif /* HTTPD_REQUEST_H */
