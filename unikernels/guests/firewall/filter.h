/* SPDX-License-Identifier: BSD-2-Clause */
/* The decision about each frame, from the rules and the flows. It knows nothing of Xen. */
#ifndef FIREWALL_FILTER_H
#define FIREWALL_FILTER_H

#include "guests/firewall/flows.h"
#include "guests/firewall/rules.h"

#define FILTER_FLOWS 8192 /* that each side may open */
#define FILTER_DATAGRAMS 256 /* that each side may have under way in fragments */

enum verdict {
	PASS,
	DROP_DENIED,
	DROP_NO_FLOW,
	DROP_TABLE_FULL,
	DROP_FRAGMENT,
	DROP_OPTIONS,
	DROP_FOREIGN,
	DROP_MALFORMED,
	DROP_UNSENT, /* for the caller */
	VERDICTS,
};

struct filter {
	struct rules rules;
	struct flows flows[SIDES], datagrams[SIDES];
	struct {
		struct flow flows[FILTER_FLOWS / FLOW_WAYS][FLOW_WAYS];
		struct flow datagrams[FILTER_DATAGRAMS / FLOW_WAYS][FLOW_WAYS];
	} storage[SIDES];
};

/* Set up all but the rules. */
void filter_init(struct filter *filter, const uint64_t secret[2]);

/* Nobody else may write the frame. If it passes, *size becomes how much of it does. */
enum verdict filter_judge(struct filter *filter, enum side side, const uint8_t *frame, size_t *size,
			  uint32_t now);

#endif /* FIREWALL_FILTER_H */
