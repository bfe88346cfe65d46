// SPDX-License-Identifier: BSD-2-Clause
/* The daytime service of RFC 867, over TCP. */
#include <lwip/tcp.h>

#include "core/clock.h"
#include "core/console.h"
#include "core/platform.h"
#include "net/net.h"
#include "store/sysctl.h"

#define PORT 13
#define SECONDS_PER_DAY 86400
/* How long a client may take to close its side, in lwIP's half seconds. */
#define LINGER 20

static uint32_t days_in_year(uint32_t year)
{
	return 365 + (year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
}

static uint32_t days_in_month(uint32_t year, uint32_t month)
{
	static const uint8_t days[] = { 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31 };

	return days[month - 1] + (month == 2 ? days_in_year(year) - 365 : 0);
}

static size_t format_now(char *line, size_t size)
{
	uint64_t now = clock_wall() / SECOND;
	uint32_t second = now % SECONDS_PER_DAY, day = now / SECONDS_PER_DAY;
	uint32_t year = 1970, month = 1;

	for (; day >= days_in_year(year); year++)
		day -= days_in_year(year);
	for (; day >= days_in_month(year, month); month++)
		day -= days_in_month(year, month);
	return format_text(line, size, "%u-%02u-%02u %02u:%02u:%02u UTC\r\n", year, month, day + 1,
			   second / 3600, second / 60 % 60, second % 60);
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
