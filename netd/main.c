// SPDX-License-Identifier: BSD-2-Clause
/* chaos-netd: names, DHCP and router advertisements on the managed networks. */
#include "netd.h"
#include "process.h"

int netd_run;

int netd_listen(sd_event *loop, int family, int type, uint16_t port, sd_event_io_handler_t handler,
		sd_event_source **source)
{
	int fd = socket_open_guarded(family, type, port);
	struct chaos_error error;

	*source = NULL;
	if (fd < 0 && errno == EAFNOSUPPORT)
		return 0;
	if (fd < 0 && !port)
		return report("cannot listen for router solicitations: %m");
	if (fd < 0)
		return report("cannot listen on %s port %u: %m",
			      type == SOCK_STREAM ? "TCP" : "UDP", port);
	*source = event_loop_watch(loop, fd, handler, NULL, &error);
	return *source ? 0 : report("%s", error.message);
}

int main(int argc, char **argv)
{
	struct service service = { 0 };
	struct chaos_error error;

	service_start(&service, argc, argv,
		      "Serves DNS and DHCP to the guests of managed networks.");
	raise_file_limit();
	netd_run = folders_open_run(RUN_FOLDER, &error);
	if (netd_run < 0 || daemon_claim(netd_run, "chaos-netd", &error) < 0)
		service_fail(&error);
	if (resolver_start(service.loop) || dhcp_start(service.loop) || router_start(service.loop))
		return EXIT_FAILURE;
	service_run(&service);
	return EXIT_SUCCESS;
}
