// SPDX-License-Identifier: BSD-2-Clause
#include "writer.h"

#include "query.h"

#define POINTER 0xc000
#define MAX_POINTER_OFFSET 0x3fff

void writer_start(struct writer *writer, uint8_t *message, size_t limit)
{
	writer->message = message;
	writer->limit = limit;
	writer->size = writer->name_count = 0;
	writer->overflowed = false;
}

void writer_rewind(struct writer *writer, size_t size)
{
	writer->size = size;
	writer->overflowed = false;
	while (writer->name_count && writer->names[writer->name_count - 1].offset >= size)
		writer->name_count--;
}

static void write_bytes(struct writer *writer, const void *bytes, size_t size)
{
	writer->overflowed |= writer->size + size > writer->limit;
	if (writer->overflowed)
		return;
	memcpy(writer->message + writer->size, bytes, size);
	writer->size += size;
}

void write_u16(struct writer *writer, uint16_t value)
{
	writer->overflowed |= writer->size + 2 > writer->limit;
	if (writer->overflowed)
		return;
	writer->message[writer->size++] = value >> 8;
	writer->message[writer->size++] = value;
}

void write_name(struct writer *writer, const uint8_t *name)
{
	for (size_t size = name_size(name); *name; size -= 1 + *name, name = name_parent(name)) {
		size_t i;

		for (i = 0; i < writer->name_count; i++) {
			if (writer->names[i].size == size &&
			    (writer->names[i].name == name ||
			     name_equals(writer->names[i].name, name))) {
				write_u16(writer, POINTER | writer->names[i].offset);
				return;
			}
		}
		if (i < WRITER_NAMES && writer->size <= MAX_POINTER_OFFSET) {
			writer->names[i].name = name;
			writer->names[i].offset = writer->size;
			writer->names[i].size = size;
			writer->name_count++;
		}
		write_bytes(writer, name, 1 + *name);
	}
	write_bytes(writer, "", 1);
}

/* In each type, only 16-bit numbers come before a name that may be compressed. */
static void write_data(struct writer *writer, const struct record *record)
{
	const struct type *type = type_numbered(record->type);
	size_t at = 0;

	for (size_t i = 0; type; i++) {
		if (type->fields[i] == FIELD_NAME) {
			write_name(writer, record->data + at);
			at += name_size(record->data + at);
		} else if (type->fields[i] == FIELD_U16) {
			write_bytes(writer, record->data + at, 2);
			at += 2;
		} else {
			break;
		}
	}
	write_bytes(writer, record->data + at, record->size - at);
}

void write_record(struct writer *writer, const uint8_t *owner, const struct record *record,
		  uint32_t ttl)
{
	size_t start;

	write_name(writer, owner);
	write_u16(writer, record->type);
	write_u16(writer, CLASS_IN);
	write_u16(writer, ttl >> 16);
	write_u16(writer, ttl);
	write_u16(writer, 0);
	start = writer->size;
	write_data(writer, record);
	if (writer->overflowed)
		return;
	writer->message[start - 2] = (writer->size - start) >> 8;
	writer->message[start - 1] = writer->size - start;
}
