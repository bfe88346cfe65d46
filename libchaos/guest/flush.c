// SPDX-License-Identifier: BSD-2-Clause
#include "guest/flush.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/param.h>
#include <sys/uio.h>
#include <unistd.h>

#include "format/records.h"
#include "noxs_agent.h"
#include "store/conduit.h"

#define FLUSH_MS 5000

/* The agent hangs up once it has done it. */
static void ask(struct chaos_host *host, uint32_t domid, const struct output *records)
{
	const int64_t deadline_ms = monotonic_ms() + FLUSH_MS;
	struct noxs_frame frame = { NOXS_FRAME_START, 0, records->length };
	const struct iovec parts[] = { { &frame, sizeof(frame) }, { records->text, frame.size } };
	cleanup_close int link = conduit_connect(host->noxs, NOXS_AGENT_NAME, domid, FLUSH_MS);

	/* The guest could make a ring look full. */
	if (link < 0 || fcntl(link, F_SETFL, O_NONBLOCK) ||
	    writev(link, parts, COUNT_OF(parts)) < 0)
		return;
	TEMP_FAILURE_RETRY(
		poll(&(struct pollfd){ link, POLLIN, 0 }, 1, MAX(deadline_ms - monotonic_ms(), 0)));
}

void flush_container(struct chaos_host *host, const struct record_facts *facts,
		     enum flush_reason reason)
{
	bool keeps_layer = reason != FLUSH_FOR_DESTROY && facts->is_container &&
			   facts->on[CONFIG_ON_POWEROFF] != CONFIG_DESTROY &&
			   (reason == FLUSH_FOR_POWER_OFF || facts->timeout_s);
	struct domain_info info;
	struct output records;

	if ((!facts->has_volumes && !keeps_layer) || facts->phase != CHAOS_PHASE_RUNNING ||
	    domain_find_alive(host, facts, &info) <= 0 || info.is_shut_down || info.is_paused)
		return;
	records = output_new(false);
	records_add_flag(&records, "flush", true);
	records_add_flag(&records, "last", reason != FLUSH_FOR_PAUSE);
	records_add_flag(&records, "kept", keeps_layer);
	if (records.text)
		ask(host, facts->domid, &records);
	free(records.text);
}
