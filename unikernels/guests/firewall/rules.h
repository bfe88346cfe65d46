/* SPDX-License-Identifier: BSD-2-Clause */
/* The rule list: which packets may open a flow. docs/guests/firewall.md has the language. */
#ifndef FIREWALL_RULES_H
#define FIREWALL_RULES_H

#include "core/span.h"
#include "guests/firewall/packet.h"

#define MAX_RULES 1024
#define MAX_PORT_RANGES 8
#define RULE_FAULT_SIZE 160

struct rule_end {
	uint32_t network, netmask;
	uint8_t range_count; /* 0 for any port */
	struct {
		uint16_t first, last;
	} ranges[MAX_PORT_RANGES];
};

struct rule {
	bool allow;
	bool from_side[SIDES];
	bool any_protocol, only_pings;
	uint8_t protocol;
	struct rule_end from, to;
	uint32_t line;
	uint64_t matches;
};

struct rules {
	size_t count;
	struct rule fallback; /* the default, with line 0 if there is none */
	struct rule list[MAX_RULES];
};

/* If the text is bad, the fault gets a printable line that starts with "line N: ". */
bool rules_parse(struct rules *rules, struct span text, char fault[RULE_FAULT_SIZE]);

/* The first rule that matches, or the default. */
struct rule *rules_match(struct rules *rules, enum side side, const struct packet *packet);

#endif /* FIREWALL_RULES_H */
