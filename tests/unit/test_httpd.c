// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: the wrong file, a request that hides in another, or a reply that can be forged.
 */
#include "guests/httpd/response.h"
#include "mutate.h"
#include "unit.h"

#define REST " HTTP/1.1\r\nHost: x\r\n\r\n"
#define GET(target) "GET " target REST

static struct site site;
static struct response response;

/* "STATUS BODY" for each reply, and "closed". The bytes come `piece` at a time. */
static const char *replies(const char *bytes, size_t size, size_t piece)
{
	static char text[1024];
	FILE *out = fmemopen(text, sizeof(text), "w");
	struct request request = { 0 };

	text[0] = '\0';
	for (size_t at = 0, taken; at < size; at += taken) {
		taken = request_read(&request, bytes + at, piece < size - at ? piece : size - at);
		assert_in_range(taken, 1, size - at);
		if (!request.complete)
			continue;
		memset(&response, 0, sizeof(response));
		response_make(&response, &site, &request, 1709210096);
		assert_ptr_equal(strstr(response.buffer, "\r\n\r\n") + 4,
				 response.buffer + response.head.length);
		fprintf(out, "%.3s ", response.buffer + strlen("HTTP/1.1 "));
		if (response.buffer[strlen("HTTP/1.1 ")] == '2')
			fwrite(response.body.text, 1, response.body.length, out);
		if (!request.keeps_alive) {
			fputs("closed", out);
			break;
		}
	}
	fclose(out);
	return text;
}

static void check(const char *requests, const char *wanted)
{
	assert_string_equal(replies(requests, strlen(requests), 1), wanted);
	assert_string_equal(replies(requests, strlen(requests), SIZE_MAX), wanted);
}

static void paths_lead_to_their_files_and_nowhere_else(void **state UNUSED)
{
	check(GET("/") GET("/index.html?a=/..") GET("/d/") GET("//d/./"),
	      "200 top 200 top 200 d 200 d ");
	check(GET("/a%20b.PNG") GET("/%64%2findex.html") GET("/.") GET("/d/."),
	      "200 png 200 d 200 top 200 d ");
	check(GET("http://x/d/") GET("http://x") GET("/twice"), "200 d 200 top 200 new ");
	check(GET("/none") GET("/index.html/") GET("/D/") GET("/..."), "404 404 404 404 ");
	check(GET("/../index.html") GET("/d/%2e%2e/") GET("/d/.."), "400 400 400 ");
	check(GET("/index.html%00") GET("/%") GET("/%4") GET("/%zz") GET("*"),
	      "400 400 400 400 400 ");
}

static void heads_say_what_follows(void **state UNUSED)
{
	check("HEAD /a%20b.PNG" REST, "200 ");
	assert_string_equal(response.buffer,
			    "HTTP/1.1 200 OK\r\nDate: Thu, 29 Feb 2024 12:34:56 GMT\r\n"
			    "Content-Type: image/png\r\nContent-Length: 4\r\n\r\n");
	check(GET("//d?q=%0d%0a"), "301 ");
	assert_non_null(strstr(response.buffer, "\r\nLocation: /d/?q=%0d%0a\r\n"));
	check("DELETE /" REST, "405 ");
	assert_non_null(strstr(response.buffer, "\r\nAllow: GET, HEAD\r\n"));
	check("GET /twice HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\n", "200 new ");
	assert_non_null(strstr(response.buffer, "octet-stream\r\nContent-Length: 4\r\n"
						"Connection: keep-alive\r\n"));
}

static void connections_end_when_they_should(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{ "GET / HTTP/1.0\r\n\r\n", "200 top closed" },
		{ "GET / HTTP/1.1\r\nhOST: x\r\nConnection: close\r\n\r\n", "200 top closed" },
		{ "GET / HTTP/1.1\r\nHost: x\r\nContent-Length: 0\r\n\r\n", "200 top 200 d " },
		{ "GET / HTTP/1.1\r\nHost: x\r\nConnection: Upgrade\r\nUpgrade: h2c\r\n\r\n",
		  "200 top 200 d " },
		{ "GET / HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n", "200 top closed" },
		{ "POST / HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n",
		  "405 closed" },
		{ "GET / HTTP/1.1\r\nHosts: x\r\n\r\n", "400 closed" },
		{ "GET / HTTP/1.1\r\nHost: x\r\nHost: y\r\n\r\n", "400 closed" },
		{ "GET / HTTP/1.1\r\nHost : x\r\n\r\n", "400 closed" },
		{ "GET / HTTP/2.0\r\n\r\n", "505 closed" },
		{ "\x16\x03\x01", "400 closed" },
	};
	char text[2 * REQUEST_MAX_HEAD];

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		snprintf(text, sizeof(text), "%s" GET("/d/"), cases[i][0]);
		check(text, cases[i][1]);
	}
	snprintf(text, sizeof(text), GET("/d?%0*d"), REQUEST_MAX_TARGET - 3, 0);
	check(text, "301 ");
	snprintf(text, sizeof(text), GET("/%0*d"), REQUEST_MAX_TARGET - 1, 0);
	check(text, "404 ");
	snprintf(text, sizeof(text), GET("/%0*d"), REQUEST_MAX_TARGET, 0);
	check(text, "414 closed");
	snprintf(text, sizeof(text), "GET / HTTP/1.1\r\nHost: %0*d\r\n\r\n", REQUEST_MAX_HEAD, 0);
	check(text, "431 closed");
}

static void damaged_requests_read_the_same_however_they_are_cut(void **state UNUSED)
{
	static const char good[] = GET("/d?x") "HEAD /a%20b.PNG" REST GET(
		"http://x/./d//") "PUT /../%2e HTTP/1.0\r\nContent-Length: 1\r\nConnection: keep-alive\r\n\r\n";
	unsigned int seed = 1;

	for (int round = 0; round < 20000; round++) {
		size_t size = strlen(good);
		char *copy = mutated(good, &size, &seed);
		char *whole = strdup(replies(copy, size, SIZE_MAX));

		assert_string_equal(replies(copy, size, 1 + round % 40), whole);
		free(whole);
		free(copy);
	}
}

int main(void)
{
	static const char *const files[][2] = {
		{ "index.html", "top " }, { "d/index.html", "d " }, { "a b.PNG", "png " },
		{ "twice", "old " },	  { "twice", "new " },
	};
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(paths_lead_to_their_files_and_nowhere_else),
		cmocka_unit_test(heads_say_what_follows),
		cmocka_unit_test(connections_end_when_they_should),
		cmocka_unit_test(damaged_requests_read_the_same_however_they_are_cut),
	};

	site_init(&site, COUNT_OF(files));
	for (size_t i = 0; i < COUNT_OF(files); i++)
		site_add(&site, files[i][0], span_of(files[i][1]));
	return cmocka_run_group_tests(tests, NULL, NULL);
}
