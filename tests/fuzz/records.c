// SPDX-License-Identifier: BSD-2-Clause
#include "records.h"

#include <unistd.h>
#include <xxhash.h>

#include "format/link.h"

#define STREAM_MAX (2 * MIB)
#define RUN_MAX (sizeof(struct save_run) + SAVE_RUN_PAGES * SAVE_PAGE_SIZE)

static const uint8_t header[sizeof(struct save_header)] = "chaossav\1";

static struct {
	uint8_t bytes[STREAM_MAX];
	size_t size;
	uint64_t checksum;
} built;

static uint64_t checksum_of(uint64_t before, const struct save_record *record, const void *payload)
{
	static XXH3_state_t *state;

	if (!state)
		state = XXH3_createState();
	XXH3_64bits_reset(state);
	XXH3_64bits_update(state, &before, sizeof(before));
	XXH3_64bits_update(state, &record->type, sizeof(record->type));
	XXH3_64bits_update(state, &record->length, sizeof(record->length));
	XXH3_64bits_update(state, payload, record->length);
	return XXH3_64bits_digest(state);
}

static void put(const void *bytes, size_t size)
{
	if (size > STREAM_MAX - built.size)
		return;
	memcpy(built.bytes + built.size, bytes, size);
	built.size += size;
}

static void put_record(uint32_t type, struct bytes payload)
{
	struct save_record record = { .type = type, .length = payload.size };

	if (!built.size)
		put(header, sizeof(header));
	built.checksum = record.checksum = checksum_of(built.checksum, &record, payload.at);
	put(&record, sizeof(record));
	put(payload.at, payload.size);
}

static void put_pages(struct bytes piece)
{
	static uint8_t payload[RUN_MAX];
	struct save_run run;
	size_t size = sizeof(run);

	take(&piece, &run, sizeof(run));
	memcpy(payload, &run, sizeof(run));
	for (size_t i = 0; i < run.count && i < SAVE_RUN_PAGES; i++) {
		const size_t mark = built.size + size;

		if (run.kinds[i] != SAVE_PAGE_DATA)
			continue;
		memset(payload + size, 'p', SAVE_PAGE_SIZE);
		memcpy(payload + size, &mark, sizeof(mark));
		size += SAVE_PAGE_SIZE;
	}
	put_record(SAVE_PAGES, (struct bytes){ payload, size });
}

static void put_piece(struct bytes whole)
{
	struct bytes piece = whole;
	uint8_t letter = take_u8(&piece);
	uint32_t number = letter == 'P' ? 0 : take_u32(&piece);

	if (letter == 'R')
		put_record(number, piece);
	else if (letter == 'P')
		put_pages(piece);
	else if (letter == 'X' && built.size)
		built.bytes[number % built.size] ^= take_u8(&piece);
	else if (letter == 'C' && built.size)
		built.size = number % built.size;
	else
		put(whole.at, whole.size);
}

struct bytes records_build(struct bytes input)
{
	built.size = built.checksum = 0;
	while (input.size)
		put_piece(take_piece(&input));
	return (struct bytes){ built.bytes, built.size };
}

struct bytes records_collect(int fd)
{
	static uint8_t bytes[4096];
	ssize_t size;

	lseek(fd, 0, SEEK_SET);
	size = read(fd, bytes, sizeof(bytes));
	check(size >= 0 && (size_t)size < sizeof(bytes));
	return (struct bytes){ bytes, size };
}

static bool read_record(struct records *records)
{
	struct bytes *rest = &records->rest;
	struct save_record record;

	if (rest->size < sizeof(record))
		return false;
	take(rest, &record, sizeof(record));
	if (record.length > rest->size ||
	    record.checksum != checksum_of(records->checksum, &record, rest->at))
		return false;
	records->checksum = record.checksum;
	records->type = record.type;
	records->payload = (struct bytes){ rest->at, record.length };
	*rest = (struct bytes){ rest->at + record.length, rest->size - record.length };
	return true;
}

static bool is_skipped_ping(const struct records *records)
{
	return records->skips_pings && records->type == STREAM_PING && !records->payload.size;
}

static bool is_skipped_disk(const struct records *records)
{
	return records->skips_disks &&
	       ((records->type >= SAVE_LAYER && records->type <= SAVE_LAYER_DATA) ||
		records->type == MIGRATE_BASE);
}

uint32_t records_next(struct records *records)
{
	uint8_t start[sizeof(header)];
	bool is_sound = records->type;

	if (!records->has_begun) {
		take(&records->rest, start, sizeof(start));
		is_sound = !memcmp(start, header, sizeof(header));
		records->has_begun = true;
	}
	do
		is_sound = is_sound && read_record(records);
	while (is_sound && ((records->type & SAVE_OPTIONAL) || is_skipped_ping(records) ||
			    is_skipped_disk(records)));
	if (!is_sound)
		records->type = 0;
	return records->type;
}

size_t records_match(struct records *records, const uint32_t *types)
{
	size_t count = 0;

	while (types[count] && records_next(records) == types[count] && !records->payload.size)
		count++;
	return count;
}
