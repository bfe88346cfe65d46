// SPDX-License-Identifier: BSD-2-Clause
/*
 * Nothing is read from one link before the other has room for it. So a slow reader closes the
 * writer's window, and Mbed TLS never has to be told that a write must wait.
 */
#include "guests/tlsproxy/relay.h"

#include <stdlib.h>

#include "core/clock.h"
#include "core/console.h"

/* More than a record adds to its data, with a last alert after it. */
#define RECORD_OVERHEAD 96
/* Less room than this is not worth a record, unless the data is as short. */
#define LEAST_RECORD 4096

static bool has_ended(const struct link *link)
{
	return link->input_ended && !link->length;
}

static int send_to_client(void *context, const unsigned char *bytes, size_t size)
{
	return link_write(context, bytes, size) ? (int)size : MBEDTLS_ERR_SSL_INTERNAL_ERROR;
}

static int receive_from_client(void *context, unsigned char *bytes, size_t size)
{
	struct link *client = context;
	const uint8_t *input;
	size_t length = link_peek(client, &input);

	if (has_ended(client))
		return 0;
	if (!length)
		return client->lost ? MBEDTLS_ERR_SSL_INTERNAL_ERROR : MBEDTLS_ERR_SSL_WANT_READ;
	length = LWIP_MIN(length, size);
	memcpy(bytes, input, length);
	link_consume(client, length);
	return (int)length;
}

struct relay *relay_new(struct tcp_pcb *client, const mbedtls_ssl_config *config,
			const struct settings *settings)
{
	struct relay *relay = calloc(1, sizeof(*relay));

	if (!relay)
		return NULL;
	mbedtls_ssl_init(&relay->tls);
	if (mbedtls_ssl_setup(&relay->tls, config)) {
		relay_free(relay);
		return NULL;
	}
	mbedtls_ssl_set_bio(&relay->tls, &relay->client, send_to_client, receive_from_client, NULL);
	relay->settings = settings;
	relay->started = clock_now();
	relay->deadline = relay->started + settings->handshake_time;
	link_adopt(&relay->client, client);
	return relay;
}

void relay_free(struct relay *relay)
{
	link_reset(&relay->client);
	link_reset(&relay->backend);
	mbedtls_ssl_free(&relay->tls);
	free(relay);
}

static void note_progress(struct relay *relay)
{
	relay->deadline = clock_latest() + relay->settings->idle_time;
}

/* Only a change is logged, so that clients cannot flood the console. */
static void note_backend(const struct settings *settings, const char *fault)
{
	static bool failing;

	if (failing != !!fault)
		console_line("backend %.*s %s", settings->backend_name.length,
			     settings->backend_name.text, fault ?: "answers again");
	failing = fault;
}

/* Send what was written, which may be an alert. The client can tell that no close_notify came. */
static bool hang_up(struct relay *relay)
{
	link_close(&relay->client);
	return false;
}

static bool shake_hands(struct relay *relay)
{
	const struct settings *settings = relay->settings;
	int error = mbedtls_ssl_handshake(&relay->tls);

	if (error)
		return error == MBEDTLS_ERR_SSL_WANT_READ || hang_up(relay);
	relay->stage = RELAY_CONNECTING;
	relay->deadline = clock_now() + settings->handshake_time;
	link_connect(&relay->backend, &settings->backend, settings->backend_port);
	return true;
}

static bool await_backend(struct relay *relay)
{
	if (relay->backend.connected) {
		note_backend(relay->settings, NULL);
		relay->stage = RELAY_OPEN;
		note_progress(relay);
	} else if (relay->backend.lost) {
		note_backend(relay->settings, "refuses connections");
		return hang_up(relay);
	}
	return true;
}

static bool pass_request(struct relay *relay, size_t budget)
{
	static uint8_t plain[MBEDTLS_SSL_IN_CONTENT_LEN] __noinit;
	size_t room;

	while (!relay->request_ended && (room = link_room(&relay->backend, budget))) {
		int size = mbedtls_ssl_read(&relay->tls, plain, LWIP_MIN(room, sizeof(plain)));

		/* It can also give these after a record that is empty, or that it ignores. */
		if (size == MBEDTLS_ERR_SSL_WANT_READ || (!size && !has_ended(&relay->client))) {
			if (!relay->client.length && !relay->client.input_ended)
				break;
		} else if (!size || size == MBEDTLS_ERR_SSL_PEER_CLOSE_NOTIFY) {
			relay->request_ended = true;
			link_end_output(&relay->backend);
		} else if (size < 0 || !link_write(&relay->backend, plain, size)) {
			return hang_up(relay);
		} else {
			note_progress(relay);
		}
	}
	return true;
}

static bool pass_answer(struct relay *relay, size_t budget)
{
	const uint8_t *bytes;
	size_t size;

	while ((size = link_peek(&relay->backend, &bytes))) {
		size_t room = link_room(&relay->client, budget);
		int written;

		if (room < LWIP_MIN(size, LEAST_RECORD) + RECORD_OVERHEAD)
			return true;
		written = mbedtls_ssl_write(&relay->tls, bytes,
					    LWIP_MIN(size, room - RECORD_OVERHEAD));
		if (written <= 0)
			return false;
		link_consume(&relay->backend, written);
		note_progress(relay);
	}
	if (relay->backend.input_ended && !relay->answer_ended &&
	    link_room(&relay->client, budget) >= RECORD_OVERHEAD / 2) {
		if (mbedtls_ssl_close_notify(&relay->tls))
			return false;
		link_end_output(&relay->client);
		relay->answer_ended = true;
	}
	return true;
}

static bool pass_data(struct relay *relay, size_t budget)
{
	const struct link *backend = &relay->backend;

	if (!pass_request(relay, budget) || !pass_answer(relay, budget))
		return false;
	if (budget > RELAY_LEAST_BUDGET) {
		link_widen(&relay->backend);
		link_widen(&relay->client);
	}
	/* A request that is complete still arrives, whatever becomes of the client. */
	if (relay->request_ended && (relay->answer_ended || relay->client.lost)) {
		link_close(&relay->backend);
		return hang_up(relay);
	}
	if (backend->lost && (backend->input_ended ? relay->answer_ended : !backend->length))
		return hang_up(relay);
	return !relay->client.lost;
}

static uint64_t earlier(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

bool relay_run(struct relay *relay, size_t budget, uint64_t now)
{
	if (relay->client.changed || relay->backend.changed) {
		relay->client.changed = relay->backend.changed = false;
		if ((relay->stage == RELAY_HANDSHAKE && !shake_hands(relay)) ||
		    (relay->stage == RELAY_CONNECTING && !await_backend(relay)) ||
		    (relay->stage == RELAY_OPEN && !pass_data(relay, budget)))
			return false;
		link_flush(&relay->client);
		link_flush(&relay->backend);
	}
	relay->next_run = earlier(relay->deadline, earlier(link_acknowledge(&relay->client, now),
							   link_acknowledge(&relay->backend, now)));
	if (now < relay->deadline)
		return true;
	if (relay->stage == RELAY_CONNECTING)
		note_backend(relay->settings, "does not answer");
	return false;
}
