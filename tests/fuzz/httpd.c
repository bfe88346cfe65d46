// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: a client's text that starts a line of a reply's head, or replies that depend on
 * how the requests were cut into segments.
 *
 * The input's first byte is one less than the size of a segment. The rest is a connection's bytes.
 */
#include <stdio.h>

#include "fuzz.h"
#include "guests/httpd/response.h"

static struct site site;

void fuzz_setup(void)
{
	check(site_init(&site, 3) && site_add(&site, "index.html", span_of("top")));
	check(site_add(&site, "d/index.html", span_of("d")));
	check(site_add(&site, "a b.png", span_of("png")));
}

static bool take_header(struct span *head)
{
	static const char *const names[] = { "HTTP/1.1 ",	"Date: ",      "Content-Type: ",
					     "Allow: ",		"Location: /", "Connection: ",
					     "Content-Length: " };

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (span_take(head, names[i]))
			return true;
	return false;
}

static void check_head(struct span head)
{
	while (take_header(&head))
		for (; !span_take(&head, "\r\n"); head.text++, head.length--)
			check(head.length && (uint8_t)*head.text >= ' ');
	check(span_is(head, "\r\n"));
}

/* The caller frees it. */
static char *replies_to(struct bytes requests, size_t segment)
{
	static struct response response;
	struct request request = { 0 };
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	check(out);
	while (requests.size && (!request.complete || request.keeps_alive)) {
		struct bytes piece = { requests.at,
				       segment < requests.size ? segment : requests.size };
		char *bytes = copy_of(piece);
		size_t taken = request_read(&request, bytes, piece.size);

		free(bytes);
		check(taken && taken <= piece.size);
		requests.at += taken;
		requests.size -= taken;
		if (!request.complete)
			continue;
		response_make(&response, &site, &request, 0);
		check_head(response.head);
		fprintf(out, "%.*s%.*s", response.head.length, response.head.text,
			response.body.length, response.body.text);
	}
	check(!fclose(out));
	return text;
}

bool fuzz_target(struct bytes input)
{
	size_t segment = take_u8(&input) + 1;
	char *whole = replies_to(input, SIZE_MAX), *cut = replies_to(input, segment);
	bool accepted = starts_with(whole, "HTTP/1.1 200");

	check(same_text(whole, cut));
	free(cut);
	free(whole);
	return accepted;
}
