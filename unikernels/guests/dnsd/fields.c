// SPDX-License-Identifier: BSD-2-Clause
#include "fields.h"

#include "core/format.h"

#define IPV6_SIZE 16

struct reader {
	struct lexer *lexer;
	const uint8_t *origin;
	struct record *record;
};

static bool put(struct reader *reader, const void *bytes, size_t size)
{
	struct record *record = reader->record;

	if (record->size + size > RECORD_MAX_DATA)
		return lexer_fail(reader->lexer, "the record is longer than %u bytes",
				  RECORD_MAX_DATA);
	memcpy(record->data + record->size, bytes, size);
	record->size += size;
	return true;
}

static bool put_number(struct reader *reader, uint32_t number, size_t size)
{
	number = __builtin_bswap32(number);
	return put(reader, (char *)&number + sizeof(number) - size, size);
}

static bool read_name(struct reader *reader, struct span word, size_t size)
{
	uint8_t name[NAME_SIZE];
	const char *fault = name_parse(word, reader->origin, name);

	(void)size;
	return fault ? lexer_reject(reader->lexer, fault) : put(reader, name, name_size(name));
}

static bool parse_ipv4(struct span text, uint8_t *address)
{
	uint32_t part;

	for (int i = 0; i < 4; i++) {
		if ((i && !span_take(&text, ".")) || !span_take_number(&text, UINT8_MAX, &part))
			return false;
		address[i] = part;
	}
	return !text.length;
}

static bool take_group(struct span *text, uint8_t *group)
{
	char digits[] = "0000";
	struct span padded = span_of(digits);
	int count = 0;

	while (count < text->length && text->text[count] != ':')
		count++;
	if (!count || count > 4)
		return false;
	memcpy(digits + 4 - count, text->text, count);
	*text = (struct span){ text->text + count, text->length - count };
	return span_take_hex_byte(&padded, &group[0]) && span_take_hex_byte(&padded, &group[1]);
}

static bool parse_ipv6(struct span text, uint8_t *address)
{
	int size = 0, gap = span_take(&text, "::") ? 0 : -1;

	while (text.length) {
		if (size <= IPV6_SIZE - 4 && parse_ipv4(text, address + size)) {
			size += 4;
			break;
		}
		if (size == IPV6_SIZE || !take_group(&text, address + size))
			return false;
		size += 2;
		if (gap < 0 && span_take(&text, "::"))
			gap = size;
		else if (span_take(&text, ":") && !text.length)
			return false;
	}
	if (gap < 0)
		return size == IPV6_SIZE;
	memmove(address + gap + IPV6_SIZE - size, address + gap, size - gap);
	memset(address + gap, 0, IPV6_SIZE - size);
	return size < IPV6_SIZE;
}

static bool read_address(struct reader *reader, struct span word, size_t size)
{
	uint8_t address[IPV6_SIZE];

	return (size == IPV6_SIZE ? parse_ipv6 : parse_ipv4)(word, address) &&
	       put(reader, address, size);
}

static bool read_number(struct reader *reader, struct span word, size_t size)
{
	uint32_t number;

	return span_to_number(word, UINT32_MAX >> (32 - 8 * size), &number) &&
	       put_number(reader, number, size);
}

bool fields_parse_time(struct span text, uint32_t *seconds)
{
	static const char units[] = { 's', 'm', 'h', 'd', 'w' };
	static const uint64_t lengths[] = { 1, 60, 3600, 86400, 604800 };
	uint64_t total = 0;
	uint32_t number;

	if (span_to_number(text, INT32_MAX, seconds))
		return true;
	do {
		const char *unit;

		if (!span_take_number(&text, INT32_MAX, &number) || !text.length)
			return false;
		unit = memchr(units, lower_case(*text.text++), sizeof(units));
		if (!unit)
			return false;
		total += number * lengths[unit - units];
		if (total > INT32_MAX)
			return false;
	} while (--text.length);
	*seconds = total;
	return true;
}

static bool read_time(struct reader *reader, struct span word, size_t size)
{
	uint32_t seconds;

	return fields_parse_time(word, &seconds) && put_number(reader, seconds, size);
}

/* The size is that of the length in front. */
static bool read_string(struct reader *reader, struct span word, size_t size)
{
	size_t start = reader->record->size, length;
	uint8_t byte;

	if (!put_number(reader, 0, size))
		return false;
	for (length = 0; word.length; length++) {
		if (!name_take_character(&word, &byte))
			return lexer_reject(reader->lexer, "bad escape");
		if (!put(reader, &byte, 1))
			return false;
	}
	if (size && length > UINT8_MAX)
		return lexer_reject(reader->lexer, "a string is longer than 255 bytes: split it");
	if (size)
		reader->record->data[start] = length;
	return true;
}

static bool read_hex(struct reader *reader, struct span word, size_t size)
{
	uint8_t byte;

	while (word.length)
		if (!span_take_hex_byte(&word, &byte) || !put(reader, &byte, size))
			return false;
	return true;
}

static const struct format {
	const char *what;
	bool (*read)(struct reader *reader, struct span word, size_t size);
	size_t size;
	bool repeats;
} formats[] = {
	[FIELD_NAME] = { "a name", read_name, 0, false },
	[FIELD_PLAIN_NAME] = { "a name", read_name, 0, false },
	[FIELD_IPV4] = { "an IPv4 address", read_address, 4, false },
	[FIELD_IPV6] = { "an IPv6 address", read_address, IPV6_SIZE, false },
	[FIELD_U8] = { "a number up to 255", read_number, 1, false },
	[FIELD_U16] = { "a number up to 65535", read_number, 2, false },
	[FIELD_U32] = { "a number up to 4294967295", read_number, 4, false },
	[FIELD_TIME] = { "a time such as 3600 or 1h", read_time, 4, false },
	[FIELD_STRING] = { "a string", read_string, 1, false },
	[FIELD_BARE_STRING] = { "a string", read_string, 0, false },
	[FIELD_STRINGS] = { "a string", read_string, 1, true },
	[FIELD_HEX] = { "a run of hex bytes", read_hex, 1, true },
};

static bool read_field(struct reader *reader, const struct format *format)
{
	struct lexer *lexer = reader->lexer;
	char why[48];

	if (!lexer_need_word(lexer, format->what))
		return false;
	do {
		if (!format->read(reader, lexer->word, format->size)) {
			format_text(why, sizeof(why), "not %s", format->what);
			return lexer_reject(lexer, why);
		}
	} while (format->repeats && lexer_next_word(lexer));
	return true;
}

/* RFC 3597: "\# LENGTH HEX". */
static bool read_generic(struct reader *reader)
{
	struct lexer *lexer = reader->lexer;
	uint32_t length;

	if (!lexer_next_word(lexer) || !span_is(lexer->word, "\\#") || !lexer_next_word(lexer) ||
	    !span_to_number(lexer->word, UINT16_MAX, &length))
		return lexer_fail(lexer, "give this type's data as \\# LENGTH HEX");
	if (length && !read_field(reader, &formats[FIELD_HEX]))
		return false;
	return length == reader->record->size ||
	       lexer_fail(lexer, "the data has %u bytes, not %u", reader->record->size, length);
}

bool fields_read(struct lexer *lexer, const uint8_t *origin, struct record *record)
{
	const struct type *type = type_numbered(record->type);
	struct reader reader = { lexer, origin, record };

	record->size = 0;
	if (!type)
		return read_generic(&reader);
	for (const uint8_t *field = type->fields; *field; field++)
		if (!read_field(&reader, &formats[*field]))
			return false;
	return true;
}
