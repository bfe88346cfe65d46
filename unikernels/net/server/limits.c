// SPDX-License-Identifier: BSD-2-Clause
#include "net/server/limits.h"

#include <lwip/priv/tcp_priv.h>

#include "core/heap.h"
#include "net/opening.h"

/* The last of the heap is for small blocks, so that acknowledgements flow and free the rest. */
#define LAST_BYTES (64 * 1024UL)
#define SMALL_BLOCK 192

void *limits_allocate(size_t size)
{
	return size > SMALL_BLOCK && heap_free_bytes() < LAST_BYTES ? NULL : heap_take(size);
}

/* lwIP moves a connection to the front when it hears from it, so the last is the most idle. */
static bool make_room(const struct opening *opening)
{
	struct tcp_pcb *half_open = NULL, *dispensable = NULL;
	int count = 0, half_open_count = 0;

	for (struct tcp_pcb *pcb = tcp_active_pcbs; pcb; pcb = pcb->next) {
		if (opening_is_of(opening, pcb))
			return true;
		count++;
		if (pcb->state == SYN_RCVD) {
			half_open = pcb;
			half_open_count++;
		} else if (pcb->prio < TCP_PRIO_NORMAL ||
			   ((pcb->flags & TF_RXCLOSED) && pcb->state == FIN_WAIT_2)) {
			dispensable = pcb;
		}
	}
	if (half_open_count < LIMIT_HALF_OPEN && count < LIMIT_CONNECTIONS &&
	    heap_free_bytes() >= LIMIT_SCARCE_MEMORY)
		return true;
	/* A flood displaces its own kind, and a few clients at once do not displace each other. */
	if (half_open && (half_open_count >= LIMIT_HALF_OPEN / 4 || !dispensable))
		tcp_abandon(half_open, false);
	else if (dispensable)
		tcp_abort(dispensable);
	else
		return count < LIMIT_CONNECTIONS;
	return true;
}

bool limits_admit(const struct pbuf *frame)
{
	struct opening opening;

	if (heap_free_bytes() < LIMIT_SCARCE_MEMORY)
		for (struct tcp_pcb *pcb = tcp_active_pcbs; pcb; pcb = pcb->next)
			tcp_free_ooseq(pcb);
	if (!opening_read(&opening, frame))
		return true;
	opening_trim_time_wait(&opening, LIMIT_TIME_WAIT);
	return make_room(&opening);
}
