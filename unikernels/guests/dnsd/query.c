// SPDX-License-Identifier: BSD-2-Clause
#include "query.h"

#include "types.h"

#define POINTER 0xc0

/* Reading past the end gives zeroes, and marks the message as bad. */
struct cursor {
	const uint8_t *at, *end;
	bool bad;
};

static uint32_t take(struct cursor *cursor, size_t size)
{
	uint32_t value = 0;

	cursor->bad |= size > (size_t)(cursor->end - cursor->at);
	while (!cursor->bad && size--)
		value = value << 8 | *cursor->at++;
	return value;
}

/* No pointer is followed: the question has nothing to point to, and other names are not needed. */
static void skip_name(struct cursor *cursor, bool may_point)
{
	const uint8_t *start = cursor->at;
	uint8_t length;

	while ((length = take(cursor, 1))) {
		if (length >= POINTER && may_point) {
			take(cursor, 1);
			return;
		}
		cursor->bad |= length > NAME_MAX_LABEL;
		take(cursor, length);
	}
	cursor->bad |= cursor->at - start > NAME_SIZE;
}

static void read_record(struct cursor *cursor, struct query *query, bool is_additional)
{
	const uint8_t *owner = cursor->at;
	uint16_t type, class;
	uint32_t ttl;

	skip_name(cursor, true);
	type = take(cursor, 2);
	class = take(cursor, 2);
	ttl = take(cursor, 4);
	take(cursor, take(cursor, 2));
	if (cursor->bad || type != TYPE_OPT)
		return;
	cursor->bad = *owner || query->has_edns || !is_additional;
	query->has_edns = true;
	query->edns_size = class;
	query->edns_flags = ttl;
	if (ttl >> 16 & UINT8_MAX)
		query->refusal = RCODE_BADVERS;
}

bool query_read(struct query *query, const uint8_t *message, size_t size)
{
	struct cursor cursor = { message, message + size, false };
	uint32_t questions, others, additional;

	*query = (struct query){ .id = take(&cursor, 2) };
	query->flags = take(&cursor, 2);
	questions = take(&cursor, 2);
	others = take(&cursor, 2);
	others += take(&cursor, 2);
	additional = take(&cursor, 2);
	if (cursor.bad || (query->flags & FLAG_RESPONSE))
		return false;

	cursor.bad = questions != 1;
	skip_name(&cursor, false);
	query->type = take(&cursor, 2);
	query->class = take(&cursor, 2);
	if (!cursor.bad)
		query->name = message + HEADER_SIZE;
	for (uint32_t i = 0; i < others + additional && !cursor.bad; i++)
		read_record(&cursor, query, i >= others);

	if (query->flags & FLAG_OPCODE)
		query->refusal = RCODE_NOTIMP;
	else if (cursor.bad)
		query->refusal = RCODE_FORMERR;
	return true;
}
