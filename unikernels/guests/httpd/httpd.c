// SPDX-License-Identifier: BSD-2-Clause
/* A web server for the files in the ramdisk. */
#include "core/clock.h"
#include "core/console.h"
#include "core/platform.h"
#include "core/power.h"
#include "core/ramdisk.h"
#include "net/net.h"
#include "net/server/report.h"
#include "net/server/stream.h"
#include "response.h"
#include "store/sysctl.h"

static struct site site;

static size_t take(struct stream *stream, void *state, const char *bytes, size_t size)
{
	struct request *request = state;
	struct response response;

	size = request_read(request, bytes, size);
	if (request->complete) {
		response_make(&response, &site, request, clock_wall() / SECOND);
		stream_reply(stream, response.head, response.body);
		if (!request->keeps_alive)
			stream_finish(stream);
	}
	return size;
}

static void load_site(void)
{
	bool is_archive = ramdisk_is_archive();
	struct file file;
	bool fits;

	if (!ramdisk_count())
		panic("httpd: no files to serve: set \"ramdisk\" to a tar archive of them");
	fits = site_init(&site, ramdisk_count());
	for (size_t cursor = 0; fits && ramdisk_next(&cursor, &file);)
		fits = site_add(&site, is_archive ? file.path : INDEX_FILE,
				(struct span){ file.data, (int)file.size });
	if (!fits || heap_free_bytes() < LIMIT_LEAST_MEMORY)
		panic("httpd: the files leave too little memory: give the guest more");
}

void guest_main(void)
{
	static const struct stream_service http = { 80, sizeof(struct request), take };

	net_init();
	load_site();
	stream_listen(&http);
	report_memory_on_request();
	net_await_link();
	sysctl_report_ready();
	console_line("httpd: ready on %s:%u, with %lu files",
		     ip4addr_ntoa(netif_ip4_addr(netif_default)), http.port, ramdisk_count());
	net_serve();
}
