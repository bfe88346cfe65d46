// SPDX-License-Identifier: BSD-2-Clause
/* The frames that wait for a guest. They enter at its vif, ahead of any that is bridged later. */
#include <netpacket/packet.h>

#include "keeper.h"

#define SERVICE_FRAMES_MAX 256
#define SERVICE_BYTES_MAX (256 * 1024UL)
#define ALL_BYTES_MAX (32UL * 1024 * 1024)

struct held_frame {
	STAILQ_ENTRY(held_frame) link;
	enum note_kind kind;
	size_t size;
	uint8_t bytes[];
};

static void hold(struct service *service, const struct note *note, const void *bytes, size_t size)
{
	struct keeper *keeper = service->keeper;
	struct held_frame *frame = NULL;

	if (service->held_count < SERVICE_FRAMES_MAX &&
	    service->held_bytes + size <= SERVICE_BYTES_MAX &&
	    keeper->held_bytes + size <= ALL_BYTES_MAX)
		frame = malloc(sizeof(*frame) + size);
	if (!frame) {
		keeper->board->counters[COUNT_DROPPED]++;
		return;
	}
	/* What came before the start answers nothing that this guest asked. */
	frame->kind = service->phase == PHASE_AWAY ? NOTE_CALL : note->kind;
	frame->size = size;
	memcpy(frame->bytes, bytes, size);
	STAILQ_INSERT_TAIL(&service->held, frame, link);
	service->held_count++;
	service->held_bytes += size;
	keeper->held_bytes += size;
	if (note->port)
		service->held_port = note->port;
}

/* False if the vif has gone. */
static bool pass(struct service *service, const void *frame, size_t size)
{
	const struct sockaddr_ll vif = { .sll_family = AF_PACKET, .sll_ifindex = service->vif };
	struct keeper *keeper = service->keeper;
	bool is_sent = sendto(keeper->packets, frame, size, MSG_DONTWAIT,
			      (const struct sockaddr *)&vif, sizeof(vif)) >= 0;

	if (!is_sent && (errno == ENXIO || errno == ENETDOWN))
		return false;
	keeper->board->counters[is_sent ? COUNT_DELIVERED : COUNT_DROPPED]++;
	return true;
}

static bool may_pass(enum phase phase, enum note_kind kind)
{
	return phase == PHASE_UP || (phase == PHASE_BOOTING && kind != NOTE_CALL) ||
	       (phase == PHASE_RESUMING && kind == NOTE_ASIDE);
}

void held_offer(struct service *service, const struct note *note, const void *frame, size_t size)
{
	if (may_pass(service->phase, note->kind) && pass(service, frame, size))
		return;
	if (note->kind != NOTE_ASIDE || service->phase == PHASE_STARTING)
		hold(service, note, frame, size);
}

static void let_go(struct service *service, bool to_vif)
{
	struct held_frame *frame = STAILQ_FIRST(&service->held), *next;

	STAILQ_INIT(&service->held);
	for (; frame; frame = next) {
		next = STAILQ_NEXT(frame, link);
		if (to_vif && !may_pass(service->phase, frame->kind)) {
			STAILQ_INSERT_TAIL(&service->held, frame, link);
			continue;
		}
		if (!to_vif || !pass(service, frame->bytes, frame->size))
			service->keeper->board->counters[COUNT_DROPPED]++;
		service->held_count--;
		service->held_bytes -= frame->size;
		service->keeper->held_bytes -= frame->size;
		free(frame);
	}
	if (!service->held_count)
		service->held_port = 0;
}

void held_deliver(struct service *service)
{
	let_go(service, true);
}

void held_drop(struct service *service)
{
	let_go(service, false);
}
