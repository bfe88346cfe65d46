/* SPDX-License-Identifier: BSD-2-Clause */
/* A bounded table of the flows that one side has opened. Times are in seconds. */
#ifndef FIREWALL_FLOWS_H
#define FIREWALL_FLOWS_H

#include "guests/firewall/packet.h"

#define FLOW_WAYS 16

enum flow_end {
	OPENER,
	ANSWERER,
};

struct flow {
	struct tuple tuple; /* as the opener sends it */
	uint32_t expiry;
	bool answered, established, reset;
	bool finished[2];
	bool doubted[2]; /* that end's last segment was not believed */
	/* For each end of a TCP flow, the sequence number that the other awaits. */
	uint32_t awaited[2];
};

/* The owner sets all of this. */
struct flows {
	struct flow (*buckets)[FLOW_WAYS]; /* zeroed */
	uint32_t bucket_count;
	uint64_t secret[2]; /* so that no peer can aim at a bucket */
};

struct flow *flows_find(struct flows *flows, const struct tuple *tuple, uint32_t now);

/* This may displace any flow but an open TCP connection. NULL if only those are in the way. */
struct flow *flows_add(struct flows *flows, const struct tuple *tuple, uint32_t now);

size_t flows_count(const struct flows *flows, uint32_t now);

/* Follow a packet that passes, and put off the flow's expiry unless it seems forged. */
void flow_note(struct flow *flow, enum flow_end sender, const struct packet *packet, uint32_t now);

#endif /* FIREWALL_FLOWS_H */
