// SPDX-License-Identifier: BSD-2-Clause
/* TLS termination in front of one TCP server. */
#include <mbedtls/psa_util.h>

#include "core/clock.h"
#include "core/console.h"
#include "core/heap.h"
#include "core/platform.h"
#include "core/power.h"
#include "core/ramdisk.h"
#include "core/random.h"
#include "core/suspend.h"
#include "guests/tlsproxy/identity.h"
#include "guests/tlsproxy/relay.h"
#include "net/net.h"
#include "net/server/report.h"
#include "store/sysctl.h"

/* Each takes two of lwIP's connections, and some of those linger. */
#define MAX_RELAYS (LIMIT_CONNECTIONS * 2UL / 5)
/* What no relay may count on: for frames, signatures, and the larger budgets. */
#define SHARED_MEMORY (768 * 1024UL)
/* When all relays are in use, a new client displaces a handshake that has taken this long. */
#define SLOW_HANDSHAKE (2 * SECOND)

static struct settings settings;
static struct identity identity;
static mbedtls_ssl_config config;

/* A whole window, with its headers. */
static char large_frame[LINK_WIDE_WINDOW + 256] __noinit;

static struct relay *relays; /* the newest first */
static size_t relay_count, relay_limit;

static void insist_on_entropy(void)
{
	if (!random_has_entropy())
		panic("no entropy: the toolstack gave no seed, and the CPU has no RDRAND");
}

static void load_identity(void)
{
	unsigned int number = 1;
	size_t cursor = 0;
	struct file file;

	if (!ramdisk_count())
		panic("no key: set ramdisk to a PEM file with the private key and its certificates");
	while (ramdisk_next(&cursor, &file))
		if (!identity_add(&identity, file.data, file.size))
			panic("bad ramdisk: %s", identity.fault);
	if (!identity_check(&identity))
		panic("bad ramdisk: %s", identity.fault);
	for (const mbedtls_x509_crt *at = &identity.chain; at; at = at->next, number++) {
		const char *fault = identity_date_fault(at, clock_wall() / SECOND);

		if (fault)
			console_line("warning: certificate %u %s", number, fault);
	}
}

static void configure_tls(void)
{
	int error = psa_crypto_init();

	if (!error) {
		load_identity();
		mbedtls_ssl_config_init(&config);
		mbedtls_ssl_conf_rng(&config, mbedtls_psa_get_random, MBEDTLS_PSA_RANDOM_STATE);
		error = mbedtls_ssl_config_defaults(&config, MBEDTLS_SSL_IS_SERVER, MBEDTLS_SSL_TRANSPORT_STREAM, MBEDTLS_SSL_PRESET_DEFAULT) ?:
				mbedtls_ssl_conf_own_cert(&config, &identity.chain, &identity.key);
	}
	if (error)
		panic("cannot start Mbed TLS: error -0x%04x", -error);
}

static void set_limit(void)
{
	size_t bytes = heap_free_bytes();

	if (bytes < SHARED_MEMORY + RELAY_COST)
		panic("too little memory for a connection: give the guest 3 MiB or more");
	relay_limit = LWIP_MIN((bytes - SHARED_MEMORY) / RELAY_COST, MAX_RELAYS);
}

static void drop(struct relay **place)
{
	struct relay *relay = *place;

	*place = relay->next;
	relay_count--;
	relay_free(relay);
}

static bool make_room(void)
{
	struct relay **oldest = NULL;

	if (relay_count < relay_limit)
		return true;
	for (struct relay **place = &relays; *place; place = &(*place)->next)
		if ((*place)->stage == RELAY_HANDSHAKE)
			oldest = place;
	if (!oldest || clock_now() - (*oldest)->started < SLOW_HANDSHAKE)
		return false;
	drop(oldest);
	return true;
}

/* lwIP resets the connection after an error. */
static err_t on_accept(void *context, struct tcp_pcb *client, err_t error)
{
	struct relay *relay;

	(void)context;
	if (error != ERR_OK)
		return error;
	relay = make_room() ? relay_new(client, &config, &settings) : NULL;
	if (!relay)
		return ERR_MEM;
	relay->next = relays;
	relays = relay;
	relay_count++;
	return ERR_OK;
}

static size_t budget(void)
{
	size_t promised = (relay_limit - relay_count) * RELAY_COST + SHARED_MEMORY / 2;

	return heap_free_bytes() > promised ? TCP_SND_BUF : RELAY_LEAST_BUDGET;
}

/* Returns the next deadline. */
static uint64_t run_relays(void)
{
	uint64_t now = clock_latest(), deadline = CLOCK_NEVER;

	for (struct relay **place = &relays; *place;) {
		if (relay_run(*place, budget(), now)) {
			deadline = LWIP_MIN(deadline, (*place)->next_run);
			place = &(*place)->next;
		} else {
			drop(place);
		}
	}
	return deadline;
}

/* One with a request in its buffer would send that to the server a second time. */
static void drop_all(void)
{
	while (relays)
		drop(&relays);
}

void guest_main(void)
{
	static struct hook resumed = { .run = insist_on_entropy }, forked = { .run = drop_all };

	settings = settings_from_cmdline();
	insist_on_entropy();
	suspend_on_resume(&resumed);
	configure_tls();
	net_take_large_frames(large_frame, sizeof(large_frame));
	net_init();
	suspend_on_fork(&forked);
	set_limit();
	net_listen(settings.port, on_accept);
	report_memory_on_request();
	net_await_link();
	sysctl_report_ready();
	console_line("tlsproxy: ready on %s:%u for %lu connections to %.*s",
		     ip4addr_ntoa(netif_ip4_addr(netif_default)), settings.port, relay_limit,
		     settings.backend_name.length, settings.backend_name.text);
	for (;;)
		net_poll(run_relays());
}
