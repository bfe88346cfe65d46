// SPDX-License-Identifier: BSD-2-Clause
/* A conduit's shared pages, and the bytes that pass through them. */
#include "conduit/rings.h"

#include "core/event.h"
#include "core/platform.h"

static char *place_of(unsigned int slot)
{
	static char *places[NOXS_CONDUIT_SLOTS];

	if (!places[slot]) {
		places[slot] = platform_spare_page();
		for (unsigned int i = 1; i < NOXS_VCHAN_PAGES; i++)
			platform_spare_page();
	}
	return places[slot];
}

static void unmap(const struct conduit *conduit, unsigned int count)
{
	struct gnttab_unmap_grant_ref ops[NOXS_VCHAN_PAGES];

	for (unsigned int i = 0; i < count; i++)
		ops[i] = (struct gnttab_unmap_grant_ref){
			.host_addr = (uintptr_t)place_of(conduit->slot) + i * PAGE_SIZE,
			.handle = conduit->mappings[i],
		};
	hypercall(__HYPERVISOR_grant_table_op, GNTTABOP_unmap_grant_ref, (uintptr_t)ops, count, 0);
}

bool rings_map(struct conduit *conduit, domid_t backend)
{
	char *place = place_of(conduit->slot);

	for (unsigned int i = 0; i < NOXS_VCHAN_PAGES; i++) {
		struct gnttab_map_grant_ref op = { .host_addr = (uintptr_t)place + i * PAGE_SIZE,
						   .flags = GNTMAP_host_map,
						   .ref = conduit->first_grant + i,
						   .dom = backend };

		if (hypercall(__HYPERVISOR_grant_table_op, GNTTABOP_map_grant_ref, (uintptr_t)&op,
			      1, 0) ||
		    op.status) {
			unmap(conduit, i);
			return false;
		}
		conduit->mappings[i] = op.handle;
	}
	conduit->stream.shared = (struct noxs_vchan *)place;
	return true;
}

void rings_unmap(struct conduit *conduit)
{
	if (conduit->stream.shared)
		unmap(conduit, NOXS_VCHAN_PAGES);
	conduit->stream.shared = NULL;
}

static size_t transfer(struct conduit *conduit, char *bytes, size_t size, bool is_writing)
{
	struct noxs_stream *stream = &conduit->stream;
	size_t done = 0;

	while (stream->shared && done < size) {
		int left = is_writing ? noxs_stream_room(stream) : noxs_stream_filled(stream);
		uint32_t length;
		void *piece;

		if (!left)
			left = noxs_stream_await(stream, is_writing);
		if (left < 0)
			conduit->state = NOXS_CONDUIT_ENDED;
		if (left <= 0)
			break;
		length = size - done < (size_t)left ? size - done : (size_t)left;
		piece = noxs_stream_piece(stream, is_writing, &length);
		memcpy(is_writing ? piece : bytes + done, is_writing ? bytes + done : piece,
		       length);
		done += length;
		if (noxs_stream_advance(stream, is_writing, length) && conduit->port)
			event_notify(conduit->port);
	}
	return done;
}

size_t conduit_read(struct conduit *conduit, void *buffer, size_t size)
{
	return transfer(conduit, buffer, size, false);
}

size_t conduit_write(struct conduit *conduit, const void *bytes, size_t size)
{
	return conduit->state == NOXS_CONDUIT_OPEN ? transfer(conduit, (char *)bytes, size, true) :
						     0;
}
