// SPDX-License-Identifier: BSD-2-Clause
/* The daytime service of RFC 867, over TCP. */
#include <lwip/tcp.h>

#include "core/calendar.h"
#include "core/clock.h"
#include "core/console.h"
#include "core/platform.h"
#include "net/net.h"
#include "store/sysctl.h"

#define PORT 13
/* How long a client may take to close its side, in lwIP's half seconds. */
#define LINGER 20

static size_t format_now(char *line, size_t size)
{
	struct date now = date_of(clock_wall() / SECOND);

	return format_text(line, size, "%u-%02u-%02u %02u:%02u:%02u UTC\r\n", now.year, now.month,
			   now.day, now.hour, now.minute, now.second);
}

static err_t give_up(void *context, struct tcp_pcb *connection)
{
	(void)context;
	tcp_abort(connection);
	return ERR_ABRT;
}

static err_t on_accept(void *context, struct tcp_pcb *connection, err_t error)
{
	char line[sizeof("1970-01-01 00:00:00 UTC\r\n")];

	if (error != ERR_OK)
		return error;
	/* When all connections are in use, a new client displaces one that has its answer. */
	tcp_setprio(connection, TCP_PRIO_MIN);
	tcp_poll(connection, give_up, LINGER);
	/*
	 * After a full close, data from the client would draw a reset, which can destroy
	 * the answer. This way lwIP discards the data, and closes when the client does.
	 */
	if (tcp_write(connection, line, format_now(line, sizeof(line)), TCP_WRITE_FLAG_COPY) ||
	    tcp_shutdown(connection, false, true))
		return give_up(context, connection);
	return ERR_OK;
}

void guest_main(void)
{
	net_init();
	net_listen(PORT, on_accept);
	net_await_link();
	sysctl_report_ready();
	console_line("daytime: ready on %s:%u", ip4addr_ntoa(netif_ip4_addr(netif_default)), PORT);
	net_serve();
}
