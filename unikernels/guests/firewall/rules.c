// SPDX-License-Identifier: BSD-2-Clause
#include "guests/firewall/rules.h"

#include "core/format.h"

#define QUOTE_LENGTH 32

static const struct {
	const char *name;
	uint8_t number;
	bool only_pings;
} protocols[] = {
	{ "tcp", PROTOCOL_TCP, false },
	{ "udp", PROTOCOL_UDP, false },
	{ "icmp", PROTOCOL_ICMP, false },
	{ "ping", PROTOCOL_ICMP, true },
};

struct parser {
	struct span word; /* empty at the line's end */
	struct span rest; /* of the line */
	uint32_t line;
	char *fault;
};

static bool is_space(char c)
{
	return c == ' ' || c == '\t' || c == '\r';
}

static void advance(struct parser *parser)
{
	const char *at = parser->rest.text, *end = at + parser->rest.length, *start;

	while (at < end && is_space(*at))
		at++;
	for (start = at; at < end && !is_space(*at) && *at != '#';)
		at++;
	parser->word = (struct span){ start, (int)(at - start) };
	parser->rest = (struct span){ at, (int)(end - at) };
}

static bool take_word(struct parser *parser, const char *word)
{
	if (!span_is(parser->word, word))
		return false;
	advance(parser);
	return true;
}

static bool refuse(const struct parser *parser, const char *why)
{
	format_text(parser->fault, RULE_FAULT_SIZE, "line %u: %s", parser->line, why);
	return false;
}

static bool expected(const struct parser *parser, const char *what)
{
	char quote[QUOTE_LENGTH + 1] = "";

	for (int i = 0; i < parser->word.length && i < QUOTE_LENGTH; i++) {
		char c = parser->word.text[i];

		quote[i] = c > ' ' && c <= '~' ? c : '?';
	}
	format_text(parser->fault, RULE_FAULT_SIZE,
		    *quote ? "line %u: expected %s, not \"%s\"" :
			     "line %u: expected %s at the end%s",
		    parser->line, what, quote);
	return false;
}

static bool parse_action(struct parser *parser, struct rule *rule, const char *choices)
{
	rule->allow = take_word(parser, "allow");
	return rule->allow || take_word(parser, "deny") || expected(parser, choices);
}

static void parse_direction(struct parser *parser, struct rule *rule)
{
	if (take_word(parser, "in"))
		rule->from_side[OUTSIDE] = true;
	else if (take_word(parser, "out"))
		rule->from_side[INSIDE] = true;
	else
		rule->from_side[OUTSIDE] = rule->from_side[INSIDE] = true;
}

static bool parse_protocol(struct parser *parser, struct rule *rule)
{
	uint32_t number;

	for (size_t i = 0; i < ARRAY_SIZE(protocols); i++) {
		if (take_word(parser, protocols[i].name)) {
			rule->protocol = protocols[i].number;
			rule->only_pings = protocols[i].only_pings;
			return true;
		}
	}
	rule->any_protocol = !take_word(parser, "protocol");
	if (rule->any_protocol)
		return true;
	if (!span_to_number(parser->word, UINT8_MAX, &number))
		return expected(parser, "a protocol's number from 0 to 255");
	rule->protocol = number;
	advance(parser);
	return true;
}

/* Other tools read a leading zero as octal. */
static bool take_octet(struct span *text, uint32_t *octet)
{
	struct span before = *text;

	return span_take_number(text, UINT8_MAX, octet) &&
	       (before.text[0] != '0' || before.length - text->length == 1);
}

static bool parse_network(struct parser *parser, struct rule_end *end)
{
	static const char what[] = "\"any\", an IPv4 address or ADDRESS/PREFIX";
	struct span text = parser->word;
	uint32_t octet, prefix = 32;

	if (take_word(parser, "any"))
		return true;
	for (int i = 0; i < 4; i++) {
		if ((i && !span_take(&text, ".")) || !take_octet(&text, &octet))
			return expected(parser, what);
		end->network = end->network << 8 | octet;
	}
	if (text.length && !span_take(&text, "/"))
		return expected(parser, what);
	if (text.text[-1] == '/' && !span_to_number(text, 32, &prefix))
		return expected(parser, "a prefix from 0 to 32");
	end->netmask = prefix ? UINT32_MAX << (32 - prefix) : 0;
	if (end->network & ~end->netmask)
		return expected(parser, "a network with no bits set past its prefix");
	advance(parser);
	return true;
}

static bool parse_ports(struct parser *parser, const struct rule *rule, struct rule_end *end)
{
	static const char what[] = "ports up to 65535, as in 80 or 80,443,8000-8099";
	uint32_t first, last;
	struct span text;

	if (!take_word(parser, "port"))
		return true;
	if (rule->protocol != PROTOCOL_TCP && rule->protocol != PROTOCOL_UDP)
		return refuse(parser, "a port needs \"tcp\" or \"udp\" before it");
	text = parser->word;
	do {
		if (!span_take_number(&text, UINT16_MAX, &first))
			return expected(parser, what);
		last = first;
		if (span_take(&text, "-") && !span_take_number(&text, UINT16_MAX, &last))
			return expected(parser, what);
		if (last < first)
			return expected(parser, "a range with its lower port first");
		if (end->range_count == MAX_PORT_RANGES)
			return refuse(parser, "a list has more than 8 ports or ranges");
		end->ranges[end->range_count].first = first;
		end->ranges[end->range_count++].last = last;
	} while (span_take(&text, ","));
	if (text.length)
		return expected(parser, what);
	advance(parser);
	return true;
}

static bool parse_end(struct parser *parser, struct rule *rule, struct rule_end *end)
{
	return parse_network(parser, end) && parse_ports(parser, rule, end);
}

static bool parse_rule(struct parser *parser, struct rule *rule)
{
	const char *next = "a protocol, \"from\", \"to\" or the line's end";

	*rule = (struct rule){ .line = parser->line };
	if (!parse_action(parser, rule, "\"allow\", \"deny\" or \"default\""))
		return false;
	parse_direction(parser, rule);
	if (rule->from_side[OUTSIDE] && rule->from_side[INSIDE])
		next = "\"in\", \"out\", a protocol, \"from\", \"to\" or the line's end";
	if (!parse_protocol(parser, rule))
		return false;
	if (!rule->any_protocol)
		next = "\"from\", \"to\" or the line's end";
	if (take_word(parser, "from")) {
		if (!parse_end(parser, rule, &rule->from))
			return false;
		next = "\"to\" or the line's end";
	}
	if (take_word(parser, "to")) {
		if (!parse_end(parser, rule, &rule->to))
			return false;
		next = "the line's end";
	}
	return !parser->word.length || expected(parser, next);
}

static bool parse_line(struct parser *parser, struct rules *rules)
{
	advance(parser);
	if (!parser->word.length)
		return true;
	if (rules->fallback.line)
		return refuse(parser, "nothing may follow the default");
	if (take_word(parser, "default")) {
		rules->fallback.line = parser->line;
		return parse_action(parser, &rules->fallback, "\"allow\" or \"deny\"") &&
		       (!parser->word.length || expected(parser, "the line's end"));
	}
	if (rules->count == MAX_RULES)
		return refuse(parser, "there are more than 1024 rules");
	return parse_rule(parser, &rules->list[rules->count++]);
}

bool rules_parse(struct rules *rules, struct span text, char fault[RULE_FAULT_SIZE])
{
	struct parser parser = { .fault = fault };

	rules->count = 0;
	rules->fallback = (struct rule){ .allow = false };
	for (int start = 0, end; start < text.length; start = end + 1) {
		for (end = start; end < text.length && text.text[end] != '\n';)
			end++;
		parser.rest = (struct span){ text.text + start, end - start };
		parser.line++;
		if (!parse_line(&parser, rules))
			return false;
	}
	return true;
}

static bool end_matches(const struct rule_end *end, uint32_t address, uint16_t port)
{
	if ((address & end->netmask) != end->network)
		return false;
	for (int i = 0; i < end->range_count; i++)
		if (port >= end->ranges[i].first && port <= end->ranges[i].last)
			return true;
	return !end->range_count;
}

struct rule *rules_match(struct rules *rules, enum side side, const struct packet *packet)
{
	const struct tuple *tuple = &packet->tuple;

	for (struct rule *rule = rules->list; rule < rules->list + rules->count; rule++)
		if (rule->from_side[side] &&
		    (rule->any_protocol || rule->protocol == tuple->protocol) &&
		    (!rule->only_pings || packet->kind == PACKET_PING) &&
		    end_matches(&rule->from, tuple->source, tuple->source_port) &&
		    end_matches(&rule->to, tuple->destination, tuple->destination_port))
			return rule;
	return &rules->fallback;
}
