// SPDX-License-Identifier: BSD-2-Clause
#include "master.h"

#include <stdlib.h>

#include "fields.h"

#define BYTES_PER_NAME 32
#define NO_TTL UINT32_MAX

struct parser {
	struct lexer lexer;
	struct zone *zone;
	struct record *record;
	const uint8_t *origin; /* NULL, or origin_buffer */
	uint8_t origin_buffer[NAME_SIZE], owner[NAME_SIZE];
	uint32_t default_ttl, last_ttl, soa_line;
};

static bool parse_name(struct parser *parser, uint8_t *name)
{
	const char *fault = name_parse(parser->lexer.word, parser->origin, name);

	return !fault || lexer_reject(&parser->lexer, fault);
}

static void set_origin(struct parser *parser, const uint8_t *origin)
{
	parser->origin = memcpy(parser->origin_buffer, origin, name_size(origin));
}

static bool parse_ttl(struct lexer *lexer, uint32_t *ttl)
{
	return fields_parse_time(lexer->word, ttl) ||
	       lexer_reject(lexer, "not a TTL such as 3600 or 1h");
}

static bool end_entry(struct lexer *lexer)
{
	if (lexer_next_word(lexer))
		return lexer_reject(lexer, "one word too many");
	return !lexer->failed;
}

static bool read_directive(struct parser *parser)
{
	struct lexer *lexer = &parser->lexer;
	uint8_t name[NAME_SIZE];

	if (span_is_any_case(lexer->word, "$TTL"))
		return lexer_need_word(lexer, "the TTL") &&
		       parse_ttl(lexer, &parser->default_ttl) && end_entry(lexer);
	if (!span_is_any_case(lexer->word, "$ORIGIN"))
		return lexer_reject(lexer, "only $ORIGIN and $TTL are supported");
	if (!lexer_need_word(lexer, "the origin") || !parse_name(parser, name))
		return false;
	set_origin(parser, name);
	return end_entry(lexer);
}

static bool parse_type(struct lexer *lexer, uint16_t *number)
{
	const struct type *type = type_named(lexer->word);
	struct span digits = lexer->word;
	uint32_t value;

	if (type)
		value = type->number;
	else if (span_is_any_case(lexer->word, "CH") || span_is_any_case(lexer->word, "HS"))
		return lexer_reject(lexer, "only class IN is supported");
	else if (!span_take(&digits, "TYPE") || !span_to_number(digits, UINT16_MAX, &value))
		return lexer_reject(lexer, "unknown type");
	if (!value || value == TYPE_DNAME || value == TYPE_OPT ||
	    (value >= TYPE_FIRST_META && value <= TYPE_ANY))
		return lexer_reject(lexer, "this type cannot be served");
	*number = value;
	return true;
}

/* From the current word: a TTL and a class, which are optional and in any order, and the type. */
static bool read_head(struct lexer *lexer, struct record *record)
{
	record->ttl = NO_TTL;
	do {
		struct span word = lexer->word;

		if (record->ttl == NO_TTL && word.length && *word.text >= '0' && *word.text <= '9')
			parse_ttl(lexer, &record->ttl);
		else if (!span_is_any_case(word, "IN"))
			return parse_type(lexer, &record->type);
	} while (lexer_need_word(lexer, "the type"));
	return false;
}

static void settle_ttl(struct parser *parser, struct record *record)
{
	if (record->ttl == NO_TTL)
		record->ttl =
			parser->default_ttl != NO_TTL ? parser->default_ttl : parser->last_ttl;
	if (record->ttl == NO_TTL && record->type == TYPE_SOA)
		record->ttl = soa_minimum(record);
	parser->last_ttl = record->ttl;
}

static bool read_entry(struct parser *parser)
{
	struct lexer *lexer = &parser->lexer;
	bool has_owner = *lexer->rest.text != ' ' && *lexer->rest.text != '\t';
	uint32_t line = lexer->fault->line;
	const char *fault;

	if (!lexer_next_word(lexer))
		return true;
	if (!lexer->quoted && *lexer->word.text == '$')
		return read_directive(parser);
	if (!has_owner && !parser->zone->apex)
		return lexer_fail(lexer, "the first record needs a name at the start of its line");
	if (has_owner && !(parse_name(parser, parser->owner) && lexer_need_word(lexer, "the type")))
		return false;
	if (!read_head(lexer, parser->record) ||
	    !fields_read(lexer, parser->origin, parser->record) || !end_entry(lexer))
		return false;
	settle_ttl(parser, parser->record);
	if (!parser->zone->apex)
		parser->soa_line = line;
	fault = zone_add(parser->zone, parser->owner, parser->record);
	if (!fault)
		return true;
	lexer->fault->line = line;
	return lexer_fail(lexer, "%s", fault);
}

bool master_read(struct zone *zone, struct span text, const uint8_t *origin, struct fault *fault)
{
	struct parser parser = {
		.lexer = { .rest = text, .fault = fault },
		.zone = zone,
		.record = calloc(1, sizeof(struct record) + RECORD_MAX_DATA),
		.default_ttl = NO_TTL,
		.last_ttl = NO_TTL,
		.soa_line = 1,
	};
	struct lexer *lexer = &parser.lexer;

	fault->line = 0;
	if (origin)
		set_origin(&parser, origin);
	if (!zone_init(zone, text.length / BYTES_PER_NAME) || !parser.record)
		lexer_fail(lexer, "out of memory: give the guest more");
	span_take(&lexer->rest, "\xef\xbb\xbf");
	while (lexer_next_entry(lexer) && read_entry(&parser))
		;
	free(parser.record);
	if (lexer->failed)
		return false;
	fault->line = parser.soa_line;
	if (!zone->apex)
		return lexer_fail(lexer, "the zone has no records");
	return node_records(zone->apex, TYPE_NS) ||
	       lexer_fail(lexer, "the zone's own name has no NS record");
}
